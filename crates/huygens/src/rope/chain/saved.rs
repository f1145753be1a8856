//! A rope in a saved game.

use serde::{Deserialize, Serialize};

use super::{Chain, Load, MAX_COLLIDERS, MAX_LINKS, MAX_LOADS, path_length};
use crate::error::{Error, require};
use crate::math::{Real, vector::Vector};
use crate::rope::Rope;
use crate::rope::bounds::{amount, direction, signed, size};
use crate::rope::level::{Collider, ColliderId, Form, pose::Pose};
use crate::rope::network::saved::SavedNetwork;
use crate::rope::network::{Kind, Link, Passage};
use crate::rope::saved::{List, Triple, Version, by_way_of, point, rotation, triple};
use crate::rope::slide::measure_stations;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Rope", rename_all = "camelCase")]
struct Saved {
    version: Version,
    rope_mass: f64,
    #[serde(deserialize_with = "Option::deserialize")]
    linear_density: Option<f64>,
    end_masses: [f64; 2],
    bend_stiffness: f64,
    rest_shape: List<Triple>,
    rest_rotation: [f64; 4],
    /// Each point, and its direction.
    clamps: List<(usize, Triple)>,
    /// Each mass, and its place as a fraction of the length.
    loads: List<Option<[f64; 2]>>,
    colliders: List<SavedCollider>,
    /// Each point that the rope is sliding through, and how fast that goes towards the end.
    slides: List<(usize, f64)>,
    network: SavedNetwork,
}

/// Its kind, its sizes and its position, its rotation, and its friction. Kind 0 is a plane, 1 is a capsule
/// along y with a half length and a radius, and 2 is a box with half extents.
type SavedCollider = (u32, [Triple; 2], [f64; 4], f64);

fn save_collider<const N: usize>(collider: Collider<N>) -> SavedCollider {
    let (kind, sizes) = match collider.form {
        Form::Round { half_length, radius } => (1, [half_length, radius, 0.0]),
        Form::Cuboid(half) => (2, triple(half)),
        // A rope has no mesh to itself.
        Form::Plane | Form::Faceted(_) => (0, [0.0; 3]),
    };
    (
        kind,
        [sizes, triple(collider.pose.position)],
        collider.pose.rotation.parts().0,
        collider.friction,
    )
}

fn load_collider<const N: usize>(
    (kind, [sizes, position], turn, friction): SavedCollider,
) -> Result<Collider<N>, Error> {
    let form = match kind {
        0 => Form::Plane,
        1 => Form::Round {
            half_length: amount("colliders", sizes[0])?,
            radius: amount("colliders", sizes[1])?,
        },
        2 => Collider::cuboid([0.0; N], point::<N>("colliders", sizes)?.0)?.form,
        _ => return Err(Error::invalid("colliders", "must be of kinds 0 to 2")),
    };
    let pose = Pose { position: point("colliders", position)?, rotation: rotation(turn)? };
    Ok(Collider { form, pose, friction: amount("friction", friction)? })
}

by_way_of!([const N: usize, T: Real] Rope<N, T>);

impl<const N: usize, T: Real> Rope<N, T> {
    fn to_saved(&self) -> Saved {
        let chain = &self.chain;
        let slides =
            chain.network.links.iter().enumerate().filter(|it| it.1.passage == Passage::Edge);
        let (own, bending) = (&chain.network.surroundings.own, &chain.bending);
        let colliders = (0..own.len() as u32).filter_map(|it| own.entry(ColliderId::from_bits(it)));
        Saved {
            version: Version,
            rope_mass: chain.rope_mass,
            linear_density: chain.linear_density,
            end_masses: chain.end_masses,
            bend_stiffness: bending.stiffness,
            rest_shape: List::of(&bending.path, |&it| triple(it)),
            rest_rotation: bending.orientation.parts().0,
            clamps: List::of(&bending.clamps, |it| (it.point, triple(it.path[1]))),
            loads: List::of(&chain.loads, |it| it.map(|it| [it.mass, it.place])),
            colliders: List(colliders.map(|it| save_collider(it.shape.collider)).collect()),
            slides: List(slides.map(|(point, link)| (point, link.flow)).collect()),
            network: SavedNetwork::new(&chain.network),
        }
    }

    fn from_saved(saved: Saved) -> Result<Self, Error> {
        let mut rope = Self::laid(&[Vector::ZERO, Vector([1.0; N])], 1)?;
        let chain = &mut rope.chain;
        chain.network = saved.network.load()?;
        chain.take_stations()?;
        chain.rope_mass = amount("rope_mass", saved.rope_mass)?;
        chain.linear_density =
            saved.linear_density.map(|it| amount("linear_density", it)).transpose()?;
        chain.end_masses = [
            amount("end_masses", saved.end_masses[0])?,
            amount("end_masses", saved.end_masses[1])?,
        ];
        require(saved.loads.0.len() <= MAX_LOADS, "loads", "must number at most 16")?;
        for load in saved.loads.0 {
            let load = load.map(|[mass, place]| {
                Ok::<_, Error>(Load::new(amount("loads", mass)?, amount("loads", place)?.min(1.0)))
            });
            chain.loads.push(load.transpose()?);
        }
        chain.set_length(size("length", chain.network.strands[0].length)?);
        require(saved.colliders.0.len() <= MAX_COLLIDERS, "colliders", "must number at most 256")?;
        for collider in saved.colliders.0 {
            chain.network.surroundings.own.add(load_collider(collider)?)?;
        }

        for corner in saved.rest_shape.0 {
            chain.bending.path.push(point("rest_shape", corner)?);
        }
        let path = &chain.bending.path;
        require(path.is_empty() || path_length(path) > 0.0, "rest_shape", "must have some length")?;
        chain.bending.orientation = rotation(saved.rest_rotation)?;
        for (at, along) in saved.clamps.0 {
            // One whose pin has just gone is about to go too.
            if chain.network.pin(at).is_some() {
                chain.clamp(at, direction("clamps", point::<N>("clamps", along)?.0)?);
            }
        }
        chain.set_bend_stiffness(amount("bend_stiffness", saved.bend_stiffness)?);
        saved.network.tighten(&mut chain.network)?;
        for (at, flow) in saved.slides.0 {
            require((1..chain.links()).contains(&at), "slides", "must be at points within it")?;
            chain.line().slide(at, signed("slides", flow)?);
        }
        Ok(rope)
    }
}

impl<const N: usize> Chain<N> {
    /// Finds each point's station from the links of a network that has been loaded.
    fn take_stations(&mut self) -> Result<(), Error> {
        let (count, least) = (self.links(), 1e-6 * self.network.spacing);
        let is_plain = |link: &Link<N>| link.length > least && link.passage == Passage::Closed;
        require(self.network.links.iter().all(is_plain), "links", "must be a rope's")?;
        self.network.links.iter_mut().for_each(|link| link.kind = Kind::Rope);
        self.stations = measure_stations(&mut self.network);
        require(count <= MAX_LINKS && self.is_sound(), "links", "must be one line, as a rope's are")
    }
}
