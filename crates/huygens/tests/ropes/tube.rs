//! Frames and tubes, against a circle and a thrashing rope.

use huygens::Rope;
use huygens::rope::Tube;

use crate::measure::{FRAME, assert_near, cross, distance, norm, rotate};

fn mesh(tube: &Tube, radius: f64) -> [Vec<[f64; 3]>; 2] {
    let [mut positions, mut normals] = [(); 2].map(|()| vec![[0.0; 3]; tube.vertices()]);
    tube.write(radius, &mut positions, &mut normals).result().unwrap();
    [positions, normals]
}

#[test]
fn a_coarse_circle_becomes_a_torus_that_faces_outwards() {
    let mut tube = Tube::new(12, 8, 4).unwrap();
    tube.trace((0..=12).map(|it| 0.5 * f64::from(it)).map(|it| [it.cos(), it.sin(), 0.0]), |_| {
        false
    });
    let [positions, normals] = mesh(&tube, 0.1);
    // A chord would be 0.03 inside the circle.
    for [x, y, z] in &positions[4 * 9..44 * 9] {
        assert_near((x.hypot(*y) - 1.0).hypot(*z), 0.1, 1e-3);
    }
    let indices: Vec<usize> = tube.indices().map(|it| it as usize).collect();
    assert_eq!((indices.len(), tube.uvs::<f64>().last()), (48 * 8 * 6, Some([1.0; 2])));
    for &[a, b, c] in indices.as_chunks().0 {
        let side = |to: usize| [0, 1, 2].map(|axis| positions[to][axis] - positions[a][axis]);
        let face = cross(side(b), side(c));
        assert!(distance(face.map(|it| it / norm(face)), normals[a]) < 0.5);
    }
}

#[test]
fn no_frame_flips_as_a_rope_whirls_through_every_direction() {
    let mut rope = Rope::<3, f64>::new([0.0; 3], [0.01, 2.0, 0.0], 30).unwrap();
    let mut tube = Tube::new(30, 6, 2).unwrap();
    let axes = |tube: &Tube, point| {
        [[0.0, 1.0, 0.0], [0.0, 0.0, 1.0]].map(|it| rotate(tube.rotation(point).unwrap(), it))
    };
    tube.trace(rope.points(), |_| false);
    for frame in 0..600 {
        let (t, before) = (f64::from(frame) * FRAME, tube.clone());
        rope.pin(0, [0.5 * (5.0 * t).sin(), 0.6 * (7.0 * t).sin(), 0.5 * (3.0 * t).sin()]);
        rope.step(FRAME);
        tube.trace(rope.points(), |_| false).result().unwrap();
        for point in 0..=30 {
            let ([along, across], [was_along, was_across]) =
                (axes(&tube, point), axes(&before, point));
            assert!(distance(across, was_across) < distance(along, was_along) + 0.11);
        }
        assert!(mesh(&tube, 0.02)[1].iter().all(|&normal| (norm(normal) - 1.0).abs() < 1e-6));
    }
}

#[test]
fn nothing_is_drawn_across_a_cut() {
    for subdivisions in 1..=4 {
        let mut tube = Tube::new(3, 5, subdivisions).unwrap();
        tube.trace([0.0, 1.0, 9.0, 10.0].map(|x| [x, 0.0, 0.0]), |link| link == 1);
        let ([positions, _], indices) = (mesh(&tube, 0.1), tube.indices().collect::<Vec<_>>());
        for corners in
            indices.as_chunks::<3>().0.iter().map(|it| it.map(|it| positions[it as usize]))
        {
            let is_across =
                corners.iter().any(|it| it[0] < 2.0) && corners.iter().any(|it| it[0] > 8.0);
            assert!(!is_across || corners.iter().all(|it| it[1] == 0.0 && it[2] == 0.0));
        }
    }
    assert!(!Tube::new(3, 5, 1).unwrap().trace([[0.0_f32; 3]; 3], |_| false).is_ok());
}
