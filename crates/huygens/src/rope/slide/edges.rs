//! Which of a strand's points let the rope pass through them.
//!
//! A point at which a taut rope bends round a solid is one. The solver draws it to the solid, and holds
//! it there. Its neighbours keep their distance from it, as a *sleeve* that the rope runs through. So all
//! that the solid bends keeps its shape, and points come and go only where the rope is straight.

use super::remesh::{Feature, Plan, rope_velocity};
use super::{Line, Station};
use crate::math;
use crate::rope::element::{Method, Step};
use crate::rope::network::{Network, Passage, Pin, Touch};

/// The least bend at which a point starts to slide, in radians. It stops at half of this.
const LEAST_TURN: f64 = 0.1;
/// The bend at which a rope is wound on a solid, and no longer just lies over it.
const WOUND: f64 = 1.1 * core::f64::consts::PI;
/// The least speed of a rope that winds itself on, in m/s.
const WINDING: f64 = 0.5;
/// How far a sleeve reaches, in the lengths over which a cable's bend dies away.
const SLEEVE: f64 = 4.0;
/// The seconds for which one goes on after it has left the solid.
const GRACE: f64 = 0.1;
/// The rest are in links. The least tension at which one starts, as a weight of rope.
const LEAST_TENSION: f64 = 2.0;
/// The shortest that sliding may make a link, and the room that a sleeve leaves before a fixed point.
const SHORTEST: f64 = 0.02;
const CLEARANCE: f64 = 0.5;
/// How much longer the way round a point may be than the arc that it stands for, before it gets a second.
const MOST_DETOUR: f64 = 0.012;
/// How far from home a point may be, and still get one. A rope that winds on would use them all.
const MOST_BORROWED: f64 = 1.5;
/// The most that the rope's shape may change when a point is sent home, and when one that is free is
/// taken from there.
const MOST_SHORTCUT: [f64; 2] = [0.01, 0.08];

/// What decides how a network's strands slide.
#[derive(Clone, Copy)]
pub struct Slider {
    /// Whether it carries a load. It then slides even while it is slack, so as to be ready for the snatch.
    is_laden: bool,
    /// Whether it may be winding itself on a solid: it is moving, but not by its pins or a winch.
    is_winding: bool,
    pub bending_length: f64,
}

impl Slider {
    pub fn new<const N: usize>(network: &Network<N>) -> Self {
        let is_still = |it: &Pin<N>| it.goals[0] == it.goals[1];
        Self {
            is_laden: network.outweighs_strands(2.0),
            is_winding: !network.pins.is_empty()
                && network.pins.iter().all(is_still)
                && network.strands.iter().all(|it| it.winch.is_none())
                && network.points.iter().rev().any(|it| it.velocity.squared() > WINDING * WINDING),
            bending_length: network.bending_length(),
        }
    }
}

impl<const N: usize> Line<'_, N> {
    /// Starts a plan, with the points that must stay where they are. `is_knot` says which carry something
    /// that belongs to their place on the rope.
    pub fn plan_edges(
        &mut self,
        step: &Step,
        slider: Slider,
        is_knot: impl Fn(usize) -> bool,
        plan: &mut Plan<N>,
    ) {
        let (last, split) = (self.count(), self.heed_touches(slider, plan));
        plan.features.clear();
        for point in 0..=last {
            let (links, station) = (self.links(), self.stations[point]);
            let is_fixed = [0, last].contains(&point)
                || links[point - 1].is_cut
                || links[point].is_cut
                || self.network.is_held(self.number(point))
                || is_knot(self.number(point));
            let is_sliding = !is_fixed && station.grace > 0.0 && self.can_slide(point, step);
            let passage = if is_sliding { Passage::Edge } else { Passage::Closed };
            let [grace, turn] =
                if is_sliding { [station.grace - step.duration, station.turn] } else { [0.0; 2] };
            plan.features.push(Feature {
                station: Station { grace, turn, ..station },
                source: Some(point),
                point,
                is_fixed,
                ..Feature::new(station.at, passage)
            });
        }
        let has_edge = self.stations.iter().any(|it| it.grace > 0.0);
        if has_edge {
            self.plan_sleeves(step, slider, &mut plan.features);
            self.spare_short_links(step, slider, &mut plan.features);
        }
        plan.features.retain(|it| {
            if self.network.is_at_edge(self.first + it.point) && it.passage != Passage::Edge {
                self.stop_sliding(it.point);
            }
            it.is_fixed
                || it.passage == Passage::Edge
                || self.is_corner(it.point, plan.is_touching[it.point], has_edge)
        });
        if step.method != Method::Midpoint {
            return;
        }
        if let Some((point, distance)) = split {
            plan.chamfer(point, distance);
        }
        for at in self.network.touches.iter().filter_map(|it| self.fulcrum(it)) {
            let station = Station { grace: GRACE, ..Station::at(at) };
            plan.insert(Feature { station, ..Feature::new(at, Passage::Edge) }, [at; 2]);
        }
    }

    /// The station at which an edge bears on the link behind a knot that has just passed it. That link would be a
    /// lever, so it needs a point there.
    fn fulcrum(&self, touch: &Touch<N>) -> Option<f64> {
        let (end, distance) = self.network.knot_beside(touch)?;
        let number = self.site(touch.site)?;
        let (link, [knot, other]) =
            (&self.links()[number], [end, 1 - end].map(|it| self.stations[number + it]));
        let is_lever = other.grace <= 0.0
            && self.network.hinges.is_empty()
            && touch.force > LEAST_TURN * link.tension
            && touch.radius.max(2.0 * distance) < link.length;
        let distance = (distance / self.run().spacing()).max(2.0 * SHORTEST);
        is_lever.then_some(knot.at + distance.copysign(other.at - knot.at))
    }

    /// Notes which points bear on solids, and renews the grace of those that are bent round one. Returns one
    /// that should be split, and how far either way.
    fn heed_touches(&mut self, slider: Slider, plan: &mut Plan<N>) -> Option<(usize, f64)> {
        let (last, mut split) = (self.count(), None);
        plan.is_touching.clear();
        plan.is_touching.resize(last + 1, false);
        for index in 0..self.network.touches.len() {
            let touch = self.network.touches[index];
            let Some(number) = self.site(touch.site).filter(|_| touch.force > 0.0) else {
                continue;
            };
            for point in (number..=number + usize::from(touch.site.is_link()))
                .filter(|&it| 0 < it && it < last)
            {
                plan.is_touching[point] |= !touch.site.is_link();
                if self.is_bent_round(point, (number, &touch), slider) {
                    self.stations[point].grace = GRACE;
                    split = split.or_else(|| Some((point, self.split(point, &touch, slider)?)));
                }
            }
        }
        split
    }

    /// Gives each point that is at an edge a sleeve on either side. `points` has a feature for every point.
    fn plan_sleeves(&self, step: &Step, slider: Slider, points: &mut [Feature]) {
        let reach = SLEEVE * slider.bending_length / self.run().spacing();
        let gap = |a: usize, b: usize| (self.stations[a].at - self.stations[b].at).abs();
        let has_room = |points: &[Feature], point: usize, way: isize| {
            let beyond = point.wrapping_add_signed(way);
            !points[point].is_fixed
                && self.can_slide(point, step)
                && (!points[beyond].is_fixed || gap(point, beyond) > CLEARANCE)
        };
        // A rope that bears little more than itself runs smoothly enough, and needs its points' true inertia.
        let is_needed = |edge: usize| {
            slider.is_laden || reach > 0.0 || self.network.is_laden(self.first + edge)
        };
        for edge in (1..self.count()).filter(|&it| self.stations[it].grace > 0.0 && is_needed(it)) {
            for way in [-1, 1] {
                let mut inner = edge;
                while points[inner].passage == Passage::Edge {
                    let outer = inner.wrapping_add_signed(way);
                    // What it has taken in, it keeps for longer.
                    let reach =
                        if self.links()[inner.min(outer)].is_sleeved { 1.5 * reach } else { reach };
                    if points[outer].passage == Passage::Edge {
                        points[inner.max(outer)].is_sleeved |= gap(outer, edge) < reach;
                    } else if gap(inner, edge) <= reach && has_room(points, outer, way) {
                        points[outer].passage = Passage::Edge;
                        points[inner.max(outer)].is_sleeved = true;
                    }
                    if !points[inner.max(outer)].is_sleeved || self.stations[outer].grace > 0.0 {
                        break;
                    }
                    inner = outer;
                }
            }
        }
    }

    fn is_taut(&self, link: usize) -> bool {
        let weight =
            self.run().mass / self.count() as f64 * self.network.conditions.gravity.length();
        self.links()[link].tension > LEAST_TENSION * weight
    }

    /// Whether a contact, at the point or the link of this number, is what bends the rope at a point.
    fn is_bent_round(
        &self,
        point: usize,
        (number, touch): (usize, &Touch<N>),
        slider: Slider,
    ) -> bool {
        let (links, is_link) = (self.links(), touch.site.is_link());
        let was_sliding = self.stations[point].grace > 0.0;
        let share = if point == number { touch.share } else { 1.0 - touch.share };
        let bend = || {
            let [behind, ahead] =
                [point - 1, point].map(|it| links[it].direction(&self.network.points));
            // A cable spreads its bend over several points.
            (behind - ahead).dot(touch.normal)
                * (slider.bending_length / self.run().spacing()).max(1.0)
        };
        let is_taut = || self.is_taut(point - 1) || self.is_taut(point);
        // A long sleeve would take the momentum of all that is in it, so a cable needs a load that outweighs that.
        let is_short = SLEEVE * slider.bending_length < self.run().spacing();
        // A cable may press a point on a flat face, but meets an edge with a link.
        touch.is_on_solid()
            && (is_short || slider.is_laden || self.network.is_laden(self.first + point))
            && (was_sliding || is_link || slider.bending_length == 0.0)
            && touch.radius < self.run().narrow * if is_link { 1.5 } else { 1.0 }
            && (share < 0.6 || share * links[number].length < touch.radius)
            && (was_sliding || slider.is_laden || is_link && is_taut())
            && bend() > if was_sliding { 0.5 * LEAST_TURN } else { LEAST_TURN }
            && !(slider.is_winding && self.is_wound(point))
    }

    /// Whether a point is in a coil. If that cannot run, sliding would only shift its points about, and
    /// take the energy of whatever is winding it on.
    fn is_wound(&self, point: usize) -> bool {
        let is_bent = |it: &usize| self.network.turns_more_than(self.first + it, LEAST_TURN);
        let behind = (1..point).rev().take_while(is_bent);
        let mut turned = 0.0;
        behind.chain((point..self.count()).take_while(is_bent)).any(|it| {
            turned += self.network.turn_at(self.first + it);
            turned > WOUND
        })
    }

    /// If a sliding point bends so much that it should be two, how far either way those go, in links: to where the
    /// link between them touches the solid. This is weighed only as the bend grows, and never in steady running.
    fn split(&mut self, point: usize, touch: &Touch<N>, slider: Slider) -> Option<f64> {
        let (links, spacing, station) = (self.links(), self.run().spacing(), self.stations[point]);
        let turn = |point: usize| self.network.turn_at(self.first + point);
        let is_at_edge =
            |it: usize| self.stations[it].grace > 0.0 && self.network.is_at_edge(self.first + it);
        let is_spare = |it: usize| is_at_edge(it) && turn(it) < 2.0 * LEAST_TURN;
        let is_due = is_at_edge(point)
            && touch.site.is_link()
            && self.is_taut(point)
            && self.network.turns_more_than(self.first + point, 1.5 * station.turn + LEAST_TURN);
        let angle = is_due.then(|| turn(point))?;
        let half = (0.5 * angle).min(1.5);
        let (sin, cos) = math::sin_cos(half);
        let distance = touch.radius * (sin / cos - sin / (1.0 + cos));
        let distance = distance.min(0.7 * links[point - 1].length.min(links[point].length));
        let is_needed = 2.0 * touch.radius * (sin / cos - half) > MOST_DETOUR * spacing
            && 2.0 * distance * cos > SLEEVE * slider.bending_length
            && distance > SHORTEST * spacing
            && !(is_spare(point - 1) || is_spare(point + 1))
            && (station.at - point as f64).abs() < MOST_BORROWED;
        self.stations[point].turn = if is_needed { 0.0 } else { angle };
        is_needed.then_some(distance / spacing)
    }

    fn can_slide(&self, point: usize, step: &Step) -> bool {
        step.method != Method::Backward && self.links()[point].passage != Passage::Walker
    }

    /// Keeps links from running out: the point beside one stops sliding. Of two, it is the one that the rope
    /// will then carry clear of the other. In a cable, two join their sleeves instead.
    fn spare_short_links(&self, step: &Step, slider: Slider, points: &mut [Feature]) {
        let (links, least) = (self.links(), SHORTEST * self.run().spacing());
        // Both ways, so that it spreads into a sleeve from either end.
        for link in (0..links.len()).chain((0..links.len()).rev()) {
            let is_edge = [link, link + 1].map(|it| points[it].passage == Passage::Edge);
            let [first, second] = [0, 1].map(|end| match links.get(link + end) {
                Some(it) if is_edge[end] || it.passage != Passage::Edge => it.flow,
                _ => 0.0,
            });
            if links[link].length + 2.0 * (second - first).min(0.0) * step.duration > least {
                continue;
            }
            let point = match is_edge {
                [true, true] if slider.bending_length > 0.0 => {
                    points[link + 1].is_sleeved = true;
                    continue;
                }
                [true, true] => link + usize::from(first + second < 0.0),
                [false, false] => continue,
                [_, is_second] => link + usize::from(is_second),
            };
            let own = &mut points[point];
            (own.passage, own.station) = (Passage::Closed, Station::at(own.station.at));
            points[point..=point + 1].iter_mut().for_each(|it| it.is_sleeved = false);
        }
    }

    /// Has the rope pass through a point, as it did when it was saved.
    #[cfg(feature = "serde")]
    pub fn slide(&mut self, point: usize, flow: f64) {
        let link = &mut self.links_mut()[point];
        (link.passage, link.flow) = (Passage::Edge, flow);
        (self.stations[point].grace, self.network.strands[self.strand].is_uneven) = (GRACE, true);
    }

    /// Has a point go along with the rope again.
    fn stop_sliding(&mut self, point: usize) {
        let (link, network) = (self.first + point, &mut *self.network);
        let [behind, ahead] =
            [link - 1, link].map(|it| network.links[it].direction(&network.points));
        let link = &mut network.links[link];
        let velocity = &mut network.points[link.ends[0]].velocity;
        *velocity = rope_velocity(*velocity, (behind + ahead) * 0.5, link.flow);
        (link.passage, link.flow) = (Passage::Closed, 0.0);
    }

    /// Whether the rope's shape depends on a point's being where it is. One at home can lose its place
    /// only to rope that slides.
    fn is_corner(&self, point: usize, is_touching: bool, has_edge: bool) -> bool {
        let (links, is_away) = (self.links(), self.stations[point].at != point as f64);
        // Corners that are close together would each seem to be no loss.
        let is_sharp = || {
            let shorter = links[point - 1].length.min(links[point].length) / self.run().spacing();
            let most = MOST_SHORTCUT[usize::from(!(is_away || is_touching))];
            self.network.turns_more_than(self.first + point, 2.0 * most / shorter.max(0.2))
        };
        links[point].passage != Passage::Walker && (is_away || has_edge) && is_sharp()
    }
}
