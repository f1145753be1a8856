//! A chain's stiffness against bending: its rest shape, and its clamps.
//!
//! Points do not twist, so the rest shape is carried in one frame for the whole chain. That turns with
//! the first clamp, or with none is the best fit to the chain.

use alloc::vec::Vec;

use super::{Chain, resample};
use crate::math::{matrix::Matrix, quaternion::Quaternion, vector::Vector};
use crate::rope::network::{Hinge, Kind};
use crate::snapshot::fields;

#[derive(Clone, Debug)]
pub struct Bending<const N: usize> {
    pub stiffness: f64,
    /// The rest shape, which is straight if it has no points; and each link's direction in it.
    pub path: Vec<Vector<N>>,
    tangents: Vec<Vector<3>>,
    pub orientation: Quaternion,
    /// In the order of their points.
    pub clamps: Vec<Clamp<N>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Clamp<const N: usize> {
    pub point: usize,
    /// Its directions at the start of the frame and at the end.
    pub path: [Vector<N>; 2],
}

fields!([const N: usize] Bending<N> { stiffness, path, tangents, orientation, clamps });
fields!([const N: usize] Clamp<N> { point, path });

impl<const N: usize> Default for Bending<N> {
    fn default() -> Self {
        let (path, tangents, clamps) = (Vec::new(), Vec::new(), Vec::new());
        Self { stiffness: 0.0, path, tangents, orientation: Quaternion::IDENTITY, clamps }
    }
}

impl<const N: usize> Clamp<N> {
    fn at(&self, share: f64) -> Vector<3> {
        self.path[0].towards(self.path[1], share).direction().unwrap_or(self.path[1]).resized()
    }
}

impl<const N: usize> Bending<N> {
    pub fn end_frame(&mut self) {
        self.clamps.iter_mut().for_each(|clamp| clamp.path[0] = clamp.path[1]);
    }

    pub fn renumber(&mut self, number: impl Fn(usize) -> usize) {
        self.clamps.iter_mut().for_each(|clamp| clamp.point = number(clamp.point));
        self.clamps.dedup_by_key(|clamp| clamp.point);
    }

    /// Whether the rest shape turns by more than `angle` at a point between the ends.
    pub fn is_curled(&self, point: usize, angle: f64) -> bool {
        let pair = self.tangents.get(point - 1..=point).filter(|_| !self.path.is_empty());
        pair.is_some_and(|it| (it[1] - it[0]).length() > angle.max(1e-9))
    }

    /// Each bend's links, and its clamp. A clamp parts the links on either side of it.
    fn hinges(&self) -> impl Iterator<Item = (Option<usize>, usize, Option<&Clamp<N>>)> {
        let links = self.tangents.len();
        let free = (1..links).filter(|&point| self.clamps.iter().all(|it| it.point != point));
        let clamped = self.clamps.iter().flat_map(move |clamp| {
            let sides = clamp.point.saturating_sub(1)..links.min(clamp.point + 1);
            sides.map(move |link| (None, link, Some(clamp)))
        });
        free.map(|point| (Some(point - 1), point, None)).chain(clamped)
    }

    /// The rest shape's direction at a point: between those of its links, or at an end beyond them.
    fn tangent_at(&self, point: usize) -> Vector<3> {
        let last = self.tangents.len() - 1;
        let after = point.max(1).min(last);
        let [first, second] = [after.saturating_sub(1), after].map(|link| self.tangents[link]);
        let turn = Quaternion::between(first, second).turn() * (point as f64 - after as f64 + 0.5);
        self.orientation.rotate(Quaternion::from_turn(turn).rotate(first))
    }
}

impl<const N: usize> Chain<N> {
    pub fn set_bend_stiffness(&mut self, stiffness: f64) {
        if core::mem::replace(&mut self.bending.stiffness, stiffness) != stiffness {
            self.fit_bends();
        }
    }

    pub fn set_rest_shape(&mut self, path: Vec<Vector<N>>) {
        (self.bending.path, self.bending.orientation) = (path, Quaternion::IDENTITY);
        self.fit_bends();
    }

    pub fn clamp(&mut self, point: usize, direction: Vector<N>) {
        if self.network.pin(point).is_none() {
            self.network.hold(point, self.network.points[point].position, None);
        }
        let clamps = &mut self.bending.clamps;
        match clamps.binary_search_by_key(&point, |clamp| clamp.point) {
            Ok(index) if clamps[index].path[1] == direction => {}
            Ok(index) => {
                clamps[index].path[1] = direction;
                self.network.wake();
            }
            Err(index) => {
                clamps.insert(index, Clamp { point, path: [direction; 2] });
                self.fit_bends();
            }
        }
    }

    /// Drops the clamps that have lost their pins.
    pub fn forget_clamps(&mut self) {
        let count = self.bending.clamps.len();
        self.bending.clamps.retain(|clamp| self.network.pin(clamp.point).is_some());
        if self.bending.clamps.len() != count {
            self.fit_bends();
        }
    }

    /// Makes the bends afresh.
    pub(super) fn fit_bends(&mut self) {
        let (links, bending) = (self.links(), &mut self.bending);
        let (is_stiff, mut tangent) = (bending.stiffness > 0.0, Vector([1.0, 0.0, 0.0]));
        bending.tangents = alloc::vec![tangent; if is_stiff { links } else { 0 }];
        if !bending.path.is_empty() {
            let route = resample::Route::new(&bending.path, links);
            for (link, slot) in (0..).zip(&mut bending.tangents) {
                tangent = (route.at(f64::from(link + 1)) - route.at(f64::from(link)))
                    .resized()
                    .direction()
                    .unwrap_or(tangent);
                *slot = tangent;
            }
        }
        let bends =
            bending.hinges().map(|(before, after, _)| Hinge::new(before, after, bending.stiffness));
        self.network.hinges = bends.collect();
        for link in &mut self.network.links {
            link.kind = if is_stiff { Kind::Rod } else { Kind::Rope };
            [link.elastic_tension, link.tension] =
                [link.elastic_tension, link.tension].map(|it| link.kind.resisted(it));
        }
        self.turn_rest_shape(0.0);
        self.network.hinges.iter_mut().for_each(Hinge::commit);
        self.network.keep_surplus();
        self.network.wake();
    }

    /// Aims the bends for a tick that ends at `share` of the frame.
    #[inline]
    pub(super) fn aim_bends(&mut self, share: f64) {
        let Bending { clamps, path, .. } = &self.bending;
        if self.network.hinges.is_empty() {
            return;
        }
        if clamps.is_empty() && !path.is_empty() && N == 3 {
            // A Gauss–Newton step on Wahba's problem.
            let (mut slope, mut curvature) = (Vector::ZERO, Matrix::diagonal(1e-6));
            for (link, &tangent) in self.network.links.iter().zip(&self.bending.tangents) {
                let tangent = self.bending.orientation.rotate(tangent);
                slope +=
                    tangent.cross(link.span(&self.network.points).resized()) * (1.0 / link.length);
                curvature = curvature + Matrix::diagonal(1.0) - Matrix::outer(tangent, tangent);
            }
            let turn = Quaternion::from_turn(curvature.inverse().apply(slope).at_most(0.5));
            self.bending.orientation = (turn * self.bending.orientation).normalised();
            self.turn_rest_shape(share);
            // That is no work from outside.
            self.network.hinges.iter_mut().for_each(Hinge::commit);
        } else if !clamps.is_empty() {
            self.turn_rest_shape(share);
        }
    }

    fn turn_rest_shape(&mut self, share: f64) {
        let bending = &mut self.bending;
        if let Some(first) = bending.clamps.first().filter(|_| !bending.tangents.is_empty()) {
            let (from, to) = (bending.tangent_at(first.point), first.at(share));
            if (to - from).length() > 1e-12 {
                bending.orientation =
                    (Quaternion::between(from, to) * bending.orientation).normalised();
            }
        }
        let tangent = |link: usize| bending.orientation.rotate(bending.tangents[link]);
        for (bend, (before, after, clamp)) in self.network.hinges.iter_mut().zip(bending.hinges()) {
            if let Some(clamp) = clamp {
                let turn = Quaternion::between(bending.tangent_at(clamp.point), clamp.at(share));
                bend.aim(None, turn.rotate(tangent(after)).resized());
            } else if !bending.path.is_empty() {
                bend.aim(before.map(|link| tangent(link).resized()), tangent(after).resized());
            }
        }
    }

    pub(super) fn is_bending_sound(&self) -> bool {
        let Bending { tangents, clamps, path, .. } = &self.bending;
        [0, self.links()].contains(&tangents.len())
            && path.len() != 1
            && clamps.iter().all(|clamp| clamp.point <= self.links())
    }
}
