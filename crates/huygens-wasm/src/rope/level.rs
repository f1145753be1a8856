//! Shared sets of colliders, which live in this module's memory.

use huygens::Error;
use huygens::rope::{Collider, ColliderId, Colliders, Impulse, Shape};
use wasm_bindgen::prelude::*;

use crate::exchange::{Report, given};

#[wasm_bindgen]
#[derive(Default)]
pub struct Level(pub(super) Colliders<3>);

/// The collider that JavaScript has described: its kind, two vectors, a radius, a friction and a
/// rotation. The second vector is a normal, the other end or the half extents.
pub fn collider() -> Result<Collider<3>, Error> {
    let [kind, a, b, c, x, y, z, radius, friction, i, j, k, w, ..] = given();
    let solid = match kind as u8 {
        0 => Collider::plane([a, b, c], [x, y, z]),
        1 => Collider::sphere([a, b, c], radius),
        2 => Collider::capsule([a, b, c], [x, y, z], radius),
        _ => Collider::cuboid([a, b, c], [x, y, z]),
    };
    solid?.with_friction(friction)?.turned([i, j, k, w])
}

/// A mesh, or with no indices a hull, posed as a described collider would be.
pub fn facets(vertices: &[f64], indices: Option<Vec<u32>>) -> Result<Shape<3>, Error> {
    let [_, a, b, c, .., friction, i, j, k, w, _, _, _] = given();
    let points = vertices.as_chunks().0.iter().copied();
    let shape = match indices {
        Some(indices) => Shape::mesh(points, &indices),
        None => Shape::hull(points),
    };
    shape?.at([a, b, c])?.turned([i, j, k, w])?.with_friction(friction)
}

pub fn parts(impulse: Impulse<3, f64>) -> [f64; 6] {
    let [[x, y, z], [a, b, c]] = [impulse.linear(), impulse.angular()];
    [x, y, z, a, b, c]
}

#[wasm_bindgen]
impl Level {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn add(&mut self) -> bool {
        self.put(collider().map(Shape::from))
    }

    pub fn add_facets(&mut self, vertices: &[f64], indices: Option<Vec<u32>>) -> bool {
        self.put(facets(vertices, indices))
    }

    fn put(&mut self, shape: Result<Shape<3>, Error>) -> bool {
        shape.and_then(|it| self.0.add(it)).map(|id| [f64::from(id.to_bits())]).report()
    }

    pub fn reshape(&mut self, id: u32) -> bool {
        collider().and_then(|to| self.0.reshape(ColliderId::from_bits(id), to).result()).report()
    }

    /// Takes a described collider's pose and friction.
    pub fn repose(&mut self, id: u32) -> bool {
        let ([_, a, b, c, .., friction, i, j, k, w, _, _, _], id) =
            (given(), ColliderId::from_bits(id));
        // A ball checks all three before any is changed.
        let ball = Collider::<3>::sphere([a, b, c], 0.0)
            .and_then(|it| it.with_friction(friction)?.turned([i, j, k, w]));
        let changed = ball.and_then(|_| {
            self.0.move_to(id, [a, b, c]).result()?;
            self.0.turn_to(id, [i, j, k, w]).result()?;
            self.0.set_friction(id, friction)
        });
        changed.report()
    }

    pub fn teleport(&mut self, id: u32) -> bool {
        self.0.teleport(ColliderId::from_bits(id)).report()
    }

    pub fn remove(&mut self, id: u32) -> bool {
        self.0.remove(ColliderId::from_bits(id)).report()
    }

    pub fn take_impulse(&mut self, id: u32) -> bool {
        let impulse = self.0.take_impulse::<f64>(ColliderId::from_bits(id));
        impulse.map_or([0.0; 6], parts).report()
    }
}
