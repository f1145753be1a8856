//! Ropes, which are too large to copy, and so live in this module's memory.

use huygens::Error;
use huygens::rope::Rope;
use wasm_bindgen::prelude::*;

use super::level::{Level, collider};
use super::network::{Shared, made, methods, network, winch};
use crate::exchange;

#[wasm_bindgen]
pub struct Chain {
    pub(super) inner: Shared<Rope<3, f64>>,
    /// The points to draw, for JavaScript to read.
    points: Vec<f64>,
}

#[wasm_bindgen]
impl Chain {
    /// A rope, or with a length a bridge; nothing after an error.
    #[allow(clippy::too_many_arguments, reason = "an array would be an allocation")]
    pub fn make(
        a: f64,
        b: f64,
        c: f64,
        x: f64,
        y: f64,
        z: f64,
        links: usize,
        length: Option<f64>,
    ) -> Option<Self> {
        let rope = match length {
            Some(length) => Rope::bridge([a, b, c], [x, y, z], length, links),
            None => Rope::new([a, b, c], [x, y, z], links),
        };
        Self::holding(rope)
    }

    /// A rope through x, y and z of each point of a path.
    pub fn along(path: &[f64], links: usize) -> Option<Self> {
        Self::holding(Rope::along(path.as_chunks().0.iter().copied(), links))
    }

    fn holding(rope: Result<Rope<3, f64>, Error>) -> Option<Self> {
        made(rope).map(|inner| Self { inner: Shared::new(inner.into()), points: Vec::new() })
    }
}

network!(Chain);

methods! { shared Chain, |it|
    drag(point: usize, x: f64, y: f64, z: f64, max_force: Option<f64>) => match max_force {
        Some(max_force) => it.drag_with(point, [x, y, z], max_force),
        None => it.drag(point, [x, y, z]),
    };
    reel(length: f64, speed: f64, max_force: Option<f64>, acceleration: Option<f64>) =>
        it.reel_with(length, speed, winch(max_force, acceleration));
    set_length(value: f64) => it.set_length(value);
    set_links(links: usize) => it.set_links(links);
    set_rope_mass(value: f64) => it.set_rope_mass(value);
    set_linear_density(value: f64) => it.set_linear_density(value);
    set_start_mass(value: f64) => it.set_start_mass(value);
    set_end_mass(value: f64) => it.set_end_mass(value);
    add_load(mass: f64, distance: f64) => it.add_load(mass, distance).map(|load| [load as f64]);
    clear_loads() => it.clear_loads();
    put_collider(index: isize) =>
        collider().and_then(|solid| match usize::try_from(index) {
            Ok(index) => it.move_collider(index, solid).result().map(|()| [index as f64]),
            Err(_) => it.add_collider(solid).map(|index| [index as f64]),
        });
    clear_colliders() => it.clear_colliders();
    point_at(distance: f64) => it.point_at(distance);
    sag() => [it.sag()];
    length() => [it.length()];
    set_bend_stiffness(value: f64) => it.set_bend_stiffness(value);
    set_rest_shape(path: &[f64]) => it.set_rest_shape(path.as_chunks().0.iter().copied());
    clamp(point: usize, x: f64, y: f64, z: f64) => it.clamp(point, [x, y, z]);
}
