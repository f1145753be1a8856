//! What a rope and a rig have alike in a saved game.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::{Conditions, Elasticity, Kind, Link, Motor, Network, Passage, Point, Run, Tie};
use crate::FixedClock;
use crate::error::{Error, require};
use crate::math::vector::Vector;
use crate::rope::body::Screw;
use crate::rope::bounds::{amount, signed, size, vector};
use crate::rope::glide::Glide;
use crate::rope::level::pose::Pose;
use crate::rope::rig::MAX_RIG_POINTS;
use crate::rope::saved::{List, Triple, point, rotation, triple};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SavedNetwork {
    gravity: Triple,
    damping: f64,
    air_drag: f64,
    wind: Triple,
    #[serde(deserialize_with = "Option::deserialize")]
    stiffness: Option<f64>,
    #[serde(deserialize_with = "Option::deserialize")]
    damping_ratio: Option<f64>,
    radius: f64,
    friction: f64,
    groups: [u32; 2],
    #[serde(deserialize_with = "Option::deserialize")]
    breaking_tension: Option<f64>,
    sleep_speed: f64,
    /// Its tick, the most ticks in a frame, and the share of one that has passed since the last.
    clock: (f64, u32, f64),
    positions: List<Triple>,
    velocities: List<Triple>,
    links: List<SavedLink>,
    strands: List<SavedStrand>,
    pins: List<SavedPin>,
    /// Each point, the high and the low half of its body's number, and its offset.
    ties: List<(usize, [u32; 2], Triple)>,
    bodies: List<SavedBody>,
}

/// Its ends, its kind as a place in `KINDS`, its length, its elastic tension, and whether it is cut.
type SavedLink = (usize, usize, usize, f64, f64, bool);

const KINDS: [(Kind, Passage); 4] = [
    (Kind::Rope, Passage::Closed),
    (Kind::Rod, Passage::Closed),
    (Kind::Stop, Passage::Closed),
    (Kind::Rope, Passage::Pulley),
];

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct SavedStrand {
    links: usize,
    length: f64,
    mass: f64,
    #[serde(deserialize_with = "Option::deserialize")]
    stiffness: Option<f64>,
    #[serde(deserialize_with = "Option::deserialize")]
    damping_ratio: Option<f64>,
    /// The length that it is being reeled to, the top speed, the acceleration, the speed now, and any
    /// greatest force.
    #[serde(deserialize_with = "Option::deserialize")]
    winch: Option<([f64; 4], Option<f64>)>,
}

/// Its point; where it is heading, where it was last frame and its velocity; and a drag's greatest force.
type SavedPin = (usize, [Triple; 3], Option<f64>);

/// Its number; its mass and its engine's substeps; its moments, position, velocity and angular velocity;
/// and its rotation and that of its moments.
type SavedBody = (usize, f64, u32, [Triple; 4], [[f64; 4]; 2]);

fn optional(
    check: fn(&'static str, f64) -> Result<f64, Error>,
    name: &'static str,
    value: Option<f64>,
) -> Result<Option<f64>, Error> {
    value.map(|it| check(name, it)).transpose()
}

fn elasticity(stiffness: Option<f64>, damping_ratio: Option<f64>) -> Result<Elasticity, Error> {
    Ok(Elasticity {
        stiffness: optional(size, "stiffness", stiffness)?,
        damping_ratio: optional(amount, "damping_ratio", damping_ratio)?,
    })
}

impl SavedStrand {
    fn new(run: &Run) -> Self {
        let Run { length, mass, elasticity: Elasticity { stiffness, damping_ratio }, .. } = *run;
        let winch = run
            .winch
            .map(|it| ([it.target, it.top_speed, it.acceleration, it.speed], it.max_force));
        Self { links: run.links().len(), length, mass, stiffness, damping_ratio, winch }
    }

    fn load(&self, first: usize) -> Result<Run, Error> {
        let links = first..first.saturating_add(self.links);
        let mut run = Run::new(links, size("length", self.length)?, amount("mass", self.mass)?);
        run.elasticity = elasticity(self.stiffness, self.damping_ratio)?;
        if let Some(([target, top_speed, acceleration, speed], max_force)) = self.winch {
            run.winch = Some(Motor {
                target: size("winch", target)?,
                top_speed: amount("winch", top_speed)?,
                acceleration: size("winch", acceleration)?,
                max_force: optional(size, "winch", max_force)?,
                speed: signed("winch", speed)?,
                is_stalled: false,
                backlash: 0.0,
            });
        }
        Ok(run)
    }
}

impl SavedNetwork {
    pub fn new<const N: usize>(network: &Network<N>) -> Self {
        let Network { conditions, clock, points, .. } = network;
        let kind = |link: &Link<N>| {
            let passage =
                if link.passage == Passage::Pulley { link.passage } else { Passage::Closed };
            KINDS.iter().take_while(|it| **it != (link.kind, passage)).count()
        };
        Self {
            gravity: triple(conditions.gravity),
            damping: conditions.damping,
            air_drag: conditions.air_drag,
            wind: triple(conditions.wind),
            stiffness: conditions.elasticity.stiffness,
            damping_ratio: conditions.elasticity.damping_ratio,
            radius: conditions.radius,
            friction: conditions.friction,
            groups: conditions.groups,
            breaking_tension: Some(conditions.breaking_tension).filter(|it| it.is_finite()),
            sleep_speed: conditions.sleep_speed,
            clock: (clock.step(), clock.max_steps(), clock.fraction()),
            positions: List::of(points, |it| triple(it.position)),
            velocities: List::of(points, |it| triple(it.velocity)),
            links: List::of(&network.links, |it| {
                (it.ends[0], it.ends[1], kind(it), it.length, it.elastic_tension, it.is_cut)
            }),
            strands: List::of(&network.strands, SavedStrand::new),
            pins: List::of(&network.pins, |it| {
                (
                    it.point,
                    [it.glide.to, it.glide.from, it.glide.velocity()].map(triple),
                    it.max_force,
                )
            }),
            ties: List::of(&network.ties, |it| {
                (it.point, [(it.body >> 32) as u32, it.body as u32], triple(it.offset))
            }),
            bodies: List::of(&network.bodies, |it| {
                let Screw { linear, angular } = it.velocity;
                let vectors =
                    [it.stated_moments().0, triple(it.pose.position), triple(linear), angular.0];
                let rotations = [it.pose.rotation, it.inertia_frame].map(|it| it.parts().0);
                (it.id as usize, it.mass, it.twin.substeps(), vectors, rotations)
            }),
        }
    }

    /// A network with no masses, and whose links have no tension yet.
    pub fn load<const N: usize>(&self) -> Result<Network<N>, Error> {
        let (List(positions), List(velocities)) = (&self.positions, &self.velocities);
        let is_small =
            positions.len() <= MAX_RIG_POINTS && self.links.0.len() <= 8 * MAX_RIG_POINTS;
        require(is_small, "positions and links", "must be no more than a rig can have")?;
        require(velocities.len() == positions.len(), "velocities", "must be as many as positions")?;
        let (mut points, mut links, mut strands) = (Vec::new(), Vec::new(), Vec::<Run>::new());
        for (&position, &velocity) in positions.iter().zip(velocities) {
            points.push(Point {
                velocity: point("velocities", velocity)?,
                ..Point::at(point("positions", position)?)
            });
        }
        for &(a, b, kind, length, _, is_cut) in &self.links.0 {
            let &(kind, passage) =
                KINDS.get(kind).ok_or(Error::invalid("links", "must be of kinds 0 to 3"))?;
            require(amount("links", length)? >= 1e-12, "links", "must have some length")?;
            links.push(Link { kind, passage, is_cut, ..Link::new([a, b], length) });
        }
        for strand in &self.strands.0 {
            strands.push(strand.load(strands.last().map_or(0, |it| it.links[1]))?);
        }
        let mut network = Network::new(points, links, strands);
        require(network.is_sound(), "links and strands", "must join points that it has")?;
        let is_whole = network.strands.iter().all(|strand| {
            let length: f64 = network.links[strand.links()].iter().map(|it| it.length).sum();
            (length / strand.length - 1.0).abs() < 1e-3
        });
        require(is_whole, "strands", "must be as long as their links")?;
        network.conditions = self.conditions()?;
        let (step, max_steps, fraction) = self.clock;
        network.set_clock(FixedClock::new(step, max_steps)?)?;
        network.clock.advance(amount("clock", fraction)?.min(1.0 - 1e-6) * step);
        self.load_holds(&mut network).map(|()| network)
    }

    fn conditions<const N: usize>(&self) -> Result<Conditions<N>, Error> {
        Ok(Conditions {
            gravity: point("gravity", self.gravity)?,
            damping: amount("damping", self.damping)?,
            air_drag: amount("air_drag", self.air_drag)?,
            wind: point("wind", self.wind)?,
            elasticity: elasticity(self.stiffness, self.damping_ratio)?,
            radius: amount("radius", self.radius)?,
            friction: amount("friction", self.friction)?,
            groups: self.groups,
            breaking_tension: optional(amount, "breaking_tension", self.breaking_tension)?
                .unwrap_or(f64::INFINITY),
            sleep_speed: amount("sleep_speed", self.sleep_speed)?,
        })
    }

    fn load_holds<const N: usize>(&self, network: &mut Network<N>) -> Result<(), Error> {
        for &(at, [to, from, velocity], max_force) in &self.pins.0 {
            require(
                at < network.points.len() && network.pins.last().is_none_or(|it| it.point < at),
                "pins",
                "must be at its points, in order",
            )?;
            network.hold(at, point("pins", to)?, optional(size, "pins", max_force)?);
            let glide = Glide::moving(point("pins", from)?, point("pins", velocity)?);
            if let Some(pin) = network.pins.last_mut() {
                pin.glide.to = core::mem::replace(&mut pin.glide, glide).to;
                let lead = (glide.from - pin.goals[1]).length()
                    - glide.velocity().length() * network.clock.step();
                pin.is_stalled = pin.max_force.is_some() && lead > 1e-3 * network.length;
            }
        }
        for &(at, [high, low], offset) in &self.ties.0 {
            require(
                at < network.points.len() && !network.is_held(at),
                "ties",
                "must be at points that are free",
            )?;
            let (body, offset) = (u64::from(high) << 32 | u64::from(low), point("ties", offset)?);
            network.ties.push(Tie { point: at, body, offset, force: Vector::ZERO });
        }
        let mut bodies = Vec::new();
        for &(id, mass, substeps, [moments, position, linear, angular], [turn, frame]) in
            &self.bodies.0
        {
            let number = network.add_body(size("bodies", mass)?, vector("bodies", moments)?)?;
            let body = &mut network.bodies[number];
            body.twin.set_substeps(substeps);
            body.pose = Pose { position: point("bodies", position)?, rotation: rotation(turn)? };
            body.velocity =
                Screw { linear: point("bodies", linear)?, angular: vector("bodies", angular)? };
            (body.inertia_frame, body.is_placed) = (rotation(frame)?, true);
            bodies.push(id as u64);
        }
        require(
            bodies.is_sorted_by(|a, b| a < b),
            "bodies",
            "must be in the order of their numbers",
        )?;
        network.bodies.iter_mut().zip(bodies).for_each(|(body, id)| body.id = id);
        Ok(())
    }

    /// Gives the links their tensions, once the network has its masses.
    pub fn tighten<const N: usize>(&self, network: &mut Network<N>) -> Result<(), Error> {
        for index in 0..network.strands.len() {
            let (strand, points) = (network.strands[index], &network.points);
            let compliance = network.compliance(&strand);
            for (link, saved) in network
                .links
                .iter_mut()
                .zip(&self.links.0)
                .take(strand.links[1])
                .skip(strand.links[0])
            {
                let tension =
                    if link.is_cut { 0.0 } else { link.kind.resisted(signed("links", saved.4)?) };
                link.rest(link.direction(points) * tension, tension);
                link.keep_surplus(points, compliance);
            }
        }
        network.keep_deficits(0..network.strand_links());
        network.draw(1.0, &mut super::Spreader::default());
        Ok(())
    }
}
