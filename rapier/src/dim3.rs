//! For rapier3d.

#[path = "ropes.rs"]
mod ropes;

use std::f32::consts::PI;

use huygens::{Error, rope};
use rapier::prelude::*;
use rapier3d as rapier;

pub use self::ropes::{Ropes, id};

const N: usize = 3;
/// The sides of the prism that stands for a cylinder, and the steps round any other curved shape.
const SIDES: u16 = 32;

fn quaternion(rotation: Rotation) -> [f64; 4] {
    rotation.to_array().map(f64::from)
}

fn spin(angular: AngVector) -> [f64; 3] {
    angular.to_array().map(f64::from)
}

fn about_axes(angular: [f64; 3]) -> AngVector {
    angular.map(|part| part as f32).into()
}

/// The principal moments and their frame. A body with a locked axis is taken to be upright.
fn inertia(body: &RigidBody) -> ([f64; 3], [f64; 4]) {
    let (properties, locked) = (body.mass_properties().local_mprops, body.is_rotation_locked());
    if locked == [false; 3] {
        return (
            spin(properties.principal_inertia()),
            quaternion(properties.principal_inertia_local_frame),
        );
    }
    let tensor = properties.reconstruct_inertia_matrix();
    (
        [0, 1, 2].map(|axis| if locked[axis] { 0.0 } else { tensor.col(axis)[axis].into() }),
        [0.0, 0.0, 0.0, 1.0],
    )
}

/// What is convex and curved becomes the hull of its furthest points in many directions.
fn other_shapes(shape: &dyn Shape) -> Result<Vec<rope::Shape<3>>, Error> {
    let mesh = |(vertices, indices): (Vec<Vector>, Vec<[u32; 3]>)| {
        rope::Shape::mesh(vertices, indices.as_flattened())
    };
    let solid = match (shape.as_typed_shape(), shape.as_support_map()) {
        (TypedShape::HeightField(it), _) => mesh(it.to_trimesh()),
        (TypedShape::Voxels(it), _) => mesh(it.to_trimesh()),
        (TypedShape::ConvexPolyhedron(it), _) => rope::Shape::hull(it.points().iter().copied()),
        (_, Some(convex)) => {
            let step = 2.0 * PI / f32::from(SIDES);
            let turns = (0..SIDES).flat_map(|round| {
                (0..SIDES / 2).map(move |up| [f32::from(round), f32::from(up) + 0.5])
            });
            rope::Shape::hull(turns.map(|[round, up]| {
                let ((z, x), (out, y)) = ((round * step).sin_cos(), (up * step).sin_cos());
                convex.local_support_point(Vector::new(out * x, y, out * z))
            }))
        }
        _ => return Ok(Vec::new()),
    };
    Ok(vec![solid?])
}
