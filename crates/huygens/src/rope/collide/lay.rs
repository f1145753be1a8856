//! Putting a rope that was laid with no regard to solids on the right side of them, before it first moves.

use alloc::vec::Vec;

use super::solids::landing;
use crate::math::vector::Vector;
use crate::rope::level::{Colliders, Form};
use crate::rope::network::Network;

/// The most that a link is lifted, in this many tries, as a share of its length.
const MOST_LIFT: f64 = 0.3;
const LIFTS: u32 = 24;

/// Lays a line that was hung through a solid on top of it instead: each point between two held ones is let
/// down from the chord, and stops where it lands.
pub fn lay_on_solids<const N: usize>(network: &mut Network<N>, level: &Colliders<N>) {
    let held: Vec<_> = (0..network.points.len()).filter(|&point| network.is_held(point)).collect();
    let (mut points, mut is_moved) = (network.points.clone(), false);
    for obstacle in network.surroundings.obstacles.iter().filter(|it| it.body.is_none()) {
        let landing = |from, to| landing(network, (obstacle, level), [from, to]);
        for pair in held.windows(2) {
            let points = &mut points[pair[0]..=pair[1]];
            if points.windows(2).all(|it| landing(it[0].position, it[1].position).is_none()) {
                continue;
            }
            let (last, start, end) =
                (points.len() - 1, points[0].position, points[points.len() - 1].position);
            for (index, point) in points.iter_mut().enumerate().take(last).skip(1) {
                let above = start.towards(end, index as f64 / last as f64);
                if let Some(share) = landing(above, point.position).filter(|&share| share < 1.0) {
                    point.rest(above.towards(point.position, share.max(0.0)));
                    is_moved = true;
                }
            }
        }
    }
    if is_moved {
        network.points = points;
        network.links.iter_mut().for_each(|link| link.rest(Vector::ZERO, 0.0));
        network.keep_surplus();
    }
}

/// Lifts each link of a line that cuts the corner of a mesh, towards the outside of its bend. A mesh has no
/// inside, so nothing else would bring it out.
pub fn lift_out_of_meshes<const N: usize>(network: &mut Network<N>, level: &Colliders<N>) {
    let outward = |link: usize| {
        let [behind, ahead] =
            [link - 1, link].map(|it| network.links[it].direction(&network.points));
        (behind - ahead).at_most(0.1) * 10.0
    };
    let is_free =
        |point: usize| 0 < point && point < network.links.len() && !network.is_held(point);
    let mut places: Vec<_> = network.points.iter().map(|it| it.position).collect();
    let obstacles = network.surroundings.obstacles.iter();
    for obstacle in obstacles.filter(|it| matches!(it.collider.form, Form::Faceted(_))) {
        for (number, link) in network.links.iter().enumerate() {
            let ways = link.ends.map(|it| if is_free(it) { outward(it) } else { Vector::ZERO });
            let lifted = (0..=LIFTS).map(|tries| {
                let lift = MOST_LIFT * link.length * f64::from(tries) / f64::from(LIFTS);
                [0, 1].map(|end| places[number + end] + ways[end] * lift)
            });
            let mut clear =
                lifted.filter(|&ends| landing(network, (obstacle, level), ends).is_none());
            if let Some(ends) = clear.next() {
                places[number..=number + 1].copy_from_slice(&ends);
            }
        }
    }
    if network.points.iter().zip(&places).any(|(point, &place)| point.position != place) {
        network
            .points
            .iter_mut()
            .zip(places)
            .for_each(|(it, at)| (it.position, it.previous) = (at, at));
        network.keep_surplus();
    }
}
