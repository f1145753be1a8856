//! For rapier2d.

#[path = "ropes.rs"]
mod ropes;

use std::f32::consts::TAU;

use huygens::{Error, rope};
use rapier::prelude::*;
use rapier2d as rapier;

pub use self::ropes::{Ropes, id};

const N: usize = 2;
/// The steps round a curved shape.
const SIDES: u16 = 32;

fn quaternion(rotation: Rotation) -> [f64; 4] {
    let (sin, cos) = (0.5 * f64::from(rotation.angle())).sin_cos();
    [0.0, 0.0, sin, cos]
}

fn spin(angular: AngVector) -> [f64; 3] {
    [0.0, 0.0, angular.into()]
}

fn about_axes(angular: [f64; 3]) -> AngVector {
    angular[2] as f32
}

fn inertia(body: &RigidBody) -> ([f64; 3], [f64; 4]) {
    let moment = if body.is_rotation_locked() {
        0.0
    } else {
        body.mass_properties().local_mprops.principal_inertia()
    };
    (spin(moment), [0.0, 0.0, 0.0, 1.0])
}

/// What is convex and curved becomes the hull of its furthest points in many directions.
fn other_shapes(shape: &dyn Shape) -> Result<Vec<rope::Shape<2>>, Error> {
    let lines = |(vertices, indices): (Vec<Vector>, Vec<[u32; 2]>)| {
        ropes::segments(indices.iter().map(|ends| ends.map(|it| vertices[it as usize])))
    };
    let solid = match (shape.as_typed_shape(), shape.as_support_map()) {
        (TypedShape::HeightField(it), _) => return lines(it.to_polyline()),
        (TypedShape::Voxels(it), _) => return lines(it.to_polyline()),
        (TypedShape::ConvexPolygon(it), _) => rope::Shape::hull(it.points().iter().copied()),
        (_, Some(convex)) => {
            let angles = (0..SIDES).map(|side| TAU * (f32::from(side) + 0.5) / f32::from(SIDES));
            rope::Shape::hull(angles.map(|it| convex.local_support_point(Vector::from_angle(it))))
        }
        _ => return Ok(Vec::new()),
    };
    Ok(vec![solid?])
}
