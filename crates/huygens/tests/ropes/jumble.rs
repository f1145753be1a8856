//! Grapples among solids that overlap, judged by the solids' own planes.

use std::array::from_fn;

use fastrand::Rng;
use huygens::rope::{Collider, Colliders, Shape};
use huygens::{GRAVITY, Grapple};

use crate::measure::{FRAME, cross, distance, norm, rotate, turn};

type Hook = Grapple<3, f64>;
type Point = [f64; 3];
/// A convex solid: each face's outward normal, and its level along that.
type Planes = Vec<(Point, f64)>;

const CUBE: [u32; 36] = [
    0, 1, 3, 0, 3, 2, 4, 5, 7, 4, 7, 6, 0, 1, 5, 0, 5, 4, 2, 3, 7, 2, 7, 6, 0, 2, 6, 0, 6, 4, 1, 3,
    7, 1, 7, 5,
];
const OCTAHEDRON: [u32; 24] =
    [0, 2, 4, 0, 2, 5, 0, 3, 4, 0, 3, 5, 1, 2, 4, 1, 2, 5, 1, 3, 4, 1, 3, 5];

fn dot(a: Point, b: Point) -> f64 {
    (0..3).map(|it| a[it] * b[it]).sum()
}

fn minus(a: Point, b: Point) -> Point {
    from_fn(|it| a[it] - b[it])
}

fn any(rng: &mut Rng, size: f64) -> Point {
    from_fn(|_| size * (2.0 * rng.f64() - 1.0))
}

fn cube(half: Point) -> Vec<Point> {
    (0..8).map(|it| from_fn(|axis| half[axis] * f64::from(2 * (it >> axis & 1) - 1))).collect()
}

fn planes(vertices: &[Point], indices: &[u32], inside: Point) -> Planes {
    let plane = |triangle: &[u32]| {
        let [a, b, c] = from_fn(|it| vertices[triangle[it] as usize]);
        let normal = cross(minus(b, a), minus(c, a));
        let normal = normal.map(|it| it / norm(normal).copysign(dot(normal, minus(a, inside))));
        (normal, dot(normal, a))
    };
    indices.chunks(3).map(plane).collect()
}

/// The shares of a segment between which it is more than `depth` inside a solid.
fn inside(solid: &Planes, [start, end]: [Point; 2], depth: f64) -> Option<[f64; 2]> {
    let (mut enter, mut leave) = (0_f64, 1_f64);
    for &(normal, level) in solid {
        let [a, b] = [start, end].map(|it| dot(normal, it) - level + depth);
        match (a > 0.0, b > 0.0) {
            (true, true) => return None,
            (true, false) => enter = enter.max(a / (a - b)),
            (false, true) => leave = leave.min(a / (a - b)),
            _ => {}
        }
    }
    (enter < leave).then_some([enter, leave])
}

fn is_through(solids: &[Planes], points: &[Point], depth: f64) -> bool {
    points
        .windows(2)
        .any(|it| solids.iter().any(|solid| inside(solid, [it[0], it[1]], depth).is_some()))
}

/// Twelve boxes, meshes and hulls. Some levels are square, and some on a grid, so that faces and edges coincide.
fn jumble(rng: &mut Rng, style: u64) -> (Colliders<3>, Vec<Planes>) {
    let (mut level, mut solids) = (Colliders::new(), Vec::new());
    for _ in 0..12 {
        let (mut centre, mut half) = (any(rng, 5.0), any(rng, 0.9).map(|it| it + 1.1));
        if style == 0 {
            (centre, half) = (centre.map(f64::round), half.map(f64::ceil));
        }
        let (rotation, kind) = (turn(any(rng, if style < 2 { 0.0 } else { 2.0 })), rng.u8(..5));
        let tip = |it: usize| {
            from_fn(|axis| if axis == it / 2 { half[axis] * [1.5, -1.5][it % 2] } else { 0.0 })
        };
        let (local, indices) = if kind < 3 {
            (cube(half), &CUBE[..])
        } else {
            ((0..6).map(tip).collect(), &OCTAHEDRON[..])
        };
        let vertices: Vec<Point> = local
            .iter()
            .map(|&it| from_fn(|axis| centre[axis] + rotate(rotation, it)[axis]))
            .collect();
        let shape = match kind {
            0 | 1 => {
                Collider::cuboid(centre, half).and_then(|it| it.turned(rotation)).map(Shape::from)
            }
            2 | 3 => Shape::mesh(vertices.clone(), indices),
            _ => Shape::hull(vertices.clone()),
        };
        level.add(shape.unwrap()).unwrap();
        solids.push(planes(&vertices, indices, centre));
    }
    (level, solids)
}

/// Where a ray from `start` first hits, as an engine gives it: rounded to `f32`.
fn ray_cast(solids: &[Planes], start: Point, end: Point) -> Option<Point> {
    let share = solids
        .iter()
        .filter_map(|it| inside(it, [start, end], 0.0))
        .map(|it| it[0])
        .reduce(f64::min)?;
    Some(from_fn(|it| f64::from((start[it] + share * (end[it] - start[it])) as f32)))
}

fn energy(hook: &Hook) -> f64 {
    0.5 * norm(hook.velocity()).powi(2) + GRAVITY * hook.position()[1]
}

/// Whether a corner is on three faces of one solid, where a line may catch.
fn is_on_a_tip(solids: &[Planes], point: Point) -> bool {
    solids.iter().any(|solid| {
        let near: Vec<_> =
            solid.iter().filter(|it| (dot(it.0, point) - it.1).abs() < 1e-4).collect();
        near.iter()
            .any(|a| near.iter().any(|b| near.iter().any(|c| dot(cross(a.0, b.0), c.0) > 1e-3)))
    })
}

/// Whether moving a corner by a millimetre would shorten the line by a tenth of that, through open air.
fn is_snagged(solids: &[Planes], points: &[Point], rng: &mut Rng) -> bool {
    let is_caught = || points.iter().any(|&it| is_on_a_tip(solids, it));
    let is_loose = points.windows(3).any(|it| {
        let length = |corner: Point| distance(it[0], corner) + distance(corner, it[2]);
        (0..20).any(|_| {
            let by = any(rng, 1e-3);
            let moved = |share: f64| from_fn(|axis| it[1][axis] + share * by[axis]);
            length(moved(1.0)) < length(it[1]) - 1e-4
                && [0.1, 0.5, 1.0]
                    .iter()
                    .all(|&share| !is_through(solids, &[it[0], moved(share), it[2]], 1e-9))
        })
    });
    is_loose && !is_caught()
}

#[test]
fn a_line_slips_through_nothing_and_gains_no_energy_in_two_thousand_swings() {
    let mut wrapped = 0;
    for seed in 0..2000 {
        let (rng, style) = (&mut Rng::with_seed(seed), seed % 4);
        let (mut level, solids) = jumble(rng, style);
        let start = [14.0, 9.0, 0.0];
        let hit = ray_cast(&solids, start, any(rng, 3.0)).filter(|_| rng.bool());
        let mut hook = Hook::attach(hit.unwrap_or([0.0, 9.0, 0.0]), start, any(rng, 8.0)).unwrap();
        let (is_reeled, rate) = (seed % 5 == 0, [60.0, 144.0, 50.0][seed as usize % 3]);
        if is_reeled {
            hook.reel(2.0, 3.0);
        }
        hook.set_radius([0.0, 0.0, 0.3][rng.usize(..3)]).unwrap();
        let (most_energy, mut most_corners, mut was_snagged) = (energy(&hook) + 0.1, 0, false);
        for frame in 0..(8.0 * rate) as u32 {
            hook.step_in(1.0 / rate, &mut level);
            let points: Vec<_> = hook.points().collect();
            assert!(!is_through(&solids, &points, 1e-4), "{seed} at {frame}: {points:?}");
            let length: f64 = points.windows(2).map(|it| distance(it[0], it[1])).sum();
            let is_sound = energy(&hook) < most_energy && length < hook.length() + 0.1;
            assert!(is_reeled || is_sound, "{seed} at {frame}");
            // On the grid, solids that just touch pinch the line.
            if frame % 8 == 0 && style != 0 {
                let is_snagged = is_snagged(&solids, &points, rng);
                assert!(!(is_snagged && was_snagged), "{seed} at {frame}: {points:?}");
                was_snagged = is_snagged;
            }
            most_corners = most_corners.max(hook.corners().len());
        }
        wrapped += u32::from(most_corners > 1);
    }
    assert!(wrapped > 1500);
}

#[test]
fn a_hook_just_inside_a_mesh_wraps_it_as_it_would_a_box() {
    let swing = |shape: Shape<3>, depth: f64| {
        let mut level = Colliders::new();
        level.add(shape).unwrap();
        let mut hook = Hook::attach([1.0 - depth, 0.3, 0.1], [6.0, 0.0, 0.1], [0.0; 3]).unwrap();
        (0..100).for_each(|_| _ = hook.step_in(FRAME, &mut level));
        assert!(distance(hook.corners().next().unwrap(), [1.0, -1.0, 0.1]) < 1e-6, "{depth}");
        hook.position()
    };
    for depth in [-1e-7, 0.0, 1e-7, 1e-4, 0.01] {
        let mesh = swing(Shape::mesh(cube([1.0; 3]), &CUBE).unwrap(), depth);
        assert!(
            distance(mesh, swing(Collider::cuboid([0.0; 3], [1.0; 3]).unwrap().into(), depth))
                < 1e-6
        );
    }
}

#[test]
fn a_line_stays_on_its_side_of_loose_triangles() {
    for seed in 0..300 {
        let rng = &mut Rng::with_seed(seed);
        let mut vertices = Vec::new();
        for _ in 0..20 {
            let centre = any(rng, 4.0);
            vertices.extend([(); 3].map(|()| minus(centre, any(rng, 3.0))));
        }
        let mut level = Colliders::new();
        level.add(Shape::mesh(vertices.clone(), &Vec::from_iter(0..60)).unwrap()).unwrap();
        let mut hook = Hook::attach([0.0, 9.0, 0.0], [14.0, 9.0, 0.0], any(rng, 8.0)).unwrap();
        // Each is judged as a sheet that is a millimetre smaller all round.
        let pierces = |[p, q]: [Point; 2], &[a, b, c]: &[Point; 3]| {
            let normal = cross(minus(b, a), minus(c, a));
            let [from, to] = [p, q].map(|it| dot(normal, minus(it, a)) / norm(normal));
            let at = from_fn(|it| p[it] + (q[it] - p[it]) * from / (from - to));
            let is_within = |[u, v]: [Point; 2]| {
                dot(cross(minus(v, u), minus(at, u)), normal) > 1e-3 * distance(u, v) * norm(normal)
            };
            from.min(to) < -1e-4
                && from.max(to) > 1e-4
                && [[a, b], [b, c], [c, a]].into_iter().all(is_within)
        };
        for frame in 0..360 {
            hook.step_in(FRAME, &mut level);
            let points: Vec<_> = hook.points().collect();
            let is_through = points.windows(2).any(|it| {
                vertices.as_chunks().0.iter().any(|sheet| pierces([it[0], it[1]], sheet))
            });
            assert!(!is_through, "{seed} at {frame}: {points:?}");
        }
    }
}

#[test]
fn a_line_in_two_dimensions_slips_through_nothing() {
    for seed in 0..300 {
        let (rng, mut level, mut solids) =
            (&mut Rng::with_seed(seed), Colliders::new(), Vec::new());
        for _ in 0..12 {
            let ([x, y, angle], [a, b, _]) = (any(rng, 5.0), any(rng, 0.4).map(|it| it + 0.5));
            level.add(Collider::cuboid([x, y], [a, b]).unwrap().turned(angle).unwrap()).unwrap();
            let place = |it: &Point| minus(rotate(turn([0.0, 0.0, angle]), *it), [-x, -y, 0.0]);
            solids.push(planes(
                &Vec::from_iter(cube([a, b, 1.0]).iter().map(place)),
                &CUBE,
                [x, y, 0.0],
            ));
        }
        let mut hook = Grapple::<2, f64>::attach(
            [0.0, 7.0],
            [10.0 + 4.0 * rng.f64(), 7.0],
            [0.0, -20.0 * rng.f64()],
        )
        .unwrap();
        for frame in 0..360 {
            hook.step_in(FRAME, &mut level);
            let points: Vec<_> = hook.points().map(|[x, y]| [x, y, 0.0]).collect();
            assert!(!is_through(&solids, &points, 1e-4), "{seed} at {frame}: {points:?}");
        }
    }
}

#[test]
fn a_body_that_is_reeled_to_a_ledge_is_hauled_over_it() {
    let mut level = Colliders::new();
    level.add(Collider::cuboid([-5.0, -5.0, 0.0], [5.0; 3]).unwrap()).unwrap();
    let mut hook = Hook::attach([-3.0, 0.5, 0.0], [3.0, 0.5, 0.0], [0.0; 3]).unwrap();
    hook.set_damping(1.0).unwrap();
    (0..240).for_each(|_| _ = hook.step_in(FRAME, &mut level));
    assert!(hook.position()[1] < -2.9);
    hook.reel(1.0, 1.0);
    (0..480).for_each(|_| _ = hook.step_in(FRAME, &mut level));
    assert!(
        hook.corners().len() == 0 && distance(hook.position(), [-3.0, 0.5, 0.0]) < 1.001,
        "{:?}",
        hook.position()
    );
}
