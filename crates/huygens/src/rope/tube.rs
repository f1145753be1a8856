//! Frames along a rope, and a smooth tube round them.
//!
//! Each point's frame is carried by parallel transport from the last trace, so it cannot flip. It is
//! then twisted a little towards the one carried from the point before, which is the frame that
//! minimises rotation (Bishop, 1975). Between points the tube follows a cubic Hermite curve.

use alloc::vec::Vec;
use core::f64::consts::TAU;

use super::bounds::{amount, vector};
use super::object::link_count;
use crate::error::{Error, Outcome, require};
use crate::math::{self, Real, quaternion::Quaternion, vector::Vector};

/// The most that a frame twists in one trace, in radians.
const MOST_TWIST: f64 = 0.1;

/// Frames along a line of points that do not flip, and the mesh of a smooth tube round it. Once made,
/// it does not allocate.
///
/// ```
/// use huygens::rope::{Rope, Tube};
///
/// let rope = Rope::<3>::new([0.0; 3], [2.0, 0.0, 0.0], 20)?;
/// let mut tube = Tube::new(rope.links(), 8, 2)?;
/// let indices: Vec<u32> = tube.indices().collect();
/// let (mut positions, mut normals) = (vec![[0.0; 3]; tube.vertices()], vec![[0.0; 3]; tube.vertices()]);
///
/// tube.trace(rope.points(), |link| rope.is_cut(link)); // each frame
/// tube.write(0.02, &mut positions, &mut normals);
/// # Ok::<(), huygens::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Tube {
    frames: Vec<Frame>,
    /// Room in which to check the next points.
    spare: Vec<Vector<3>>,
    /// The sine and the cosine of each vertex of a ring. The first comes twice, for a texture's seam.
    ring: Vec<(f64, f64)>,
    subdivisions: usize,
    is_traced: bool,
}

#[derive(Clone, Copy, Debug)]
struct Frame {
    position: Vector<3>,
    tangent: Vector<3>,
    normal: Vector<3>,
    /// Whether the link after it is cut.
    is_cut: bool,
}

impl Frame {
    /// Its normal, turned as little as may be to be square to another tangent.
    fn carried(&self, tangent: Vector<3>) -> Vector<3> {
        let lean = self.normal.dot(tangent) / (1.0 + self.tangent.dot(tangent)).max(1e-9);
        let normal = (self.normal - (self.tangent + tangent) * lean).across(tangent).direction();
        normal.unwrap_or_else(|| Quaternion::between(self.tangent, tangent).rotate(self.normal))
    }
}

impl Tube {
    /// For a line of `links`. It has 3 to 64 `sides`, and cuts each link into 1 to 16 `subdivisions`.
    /// With 1 it is straight between the points.
    pub fn new(links: usize, sides: usize, subdivisions: usize) -> Result<Self, Error> {
        require((3..=64).contains(&sides), "sides", "must be between 3 and 64")?;
        require((1..=16).contains(&subdivisions), "subdivisions", "must be between 1 and 16")?;
        let (tangent, normal) = (Vector([0.0, 1.0, 0.0]), Vector([0.0, 0.0, 1.0]));
        let frame = Frame { position: Vector::ZERO, tangent, normal, is_cut: false };
        Ok(Self {
            frames: alloc::vec![frame; link_count(links)? + 1],
            spare: alloc::vec![Vector::ZERO; links + 1],
            ring: (0..=sides)
                .map(|it| math::sin_cos(TAU * (it % sides) as f64 / sides as f64))
                .collect(),
            subdivisions,
            is_traced: false,
        })
    }

    /// Follows the line to these points, of which there must be one more than its links. The tube is
    /// closed and left out where a link `is_cut`.
    pub fn trace<T: Real>(
        &mut self,
        points: impl IntoIterator<Item = impl Into<[T; 3]>>,
        is_cut: impl Fn(usize) -> bool,
    ) -> Outcome {
        Outcome::of(|| {
            let mut points = points.into_iter();
            let miscounted = Error::invalid("points", "must number one more than the tube's links");
            for slot in &mut self.spare {
                *slot = vector("points", points.next().ok_or(miscounted)?)?;
            }
            points.next().map_or(Ok(()), |_| Err(miscounted))?;
            let links = self.frames.len() - 1;
            self.frames[..links]
                .iter_mut()
                .enumerate()
                .for_each(|(link, it)| it.is_cut = is_cut(link));
            self.follow();
            Ok(())
        })
    }

    fn follow(&mut self) {
        let (mut before, mut entering) = (None::<Frame>, Vector::ZERO);
        for (index, frame) in self.frames.iter_mut().enumerate() {
            let (position, next) =
                (self.spare[index], self.spare.get(index + 1).filter(|_| !frame.is_cut));
            let leaving =
                next.and_then(|&next| (next - position).direction()).unwrap_or(Vector::ZERO);
            let tangent = (entering + leaving).direction().unwrap_or(frame.tangent);
            let mut normal = frame.carried(tangent);
            if let Some(before) = before.filter(|it| !it.is_cut) {
                let twist = before.carried(tangent) - normal;
                let twist = if self.is_traced { twist.at_most(MOST_TWIST) } else { twist };
                normal = (normal + twist).direction().unwrap_or(normal);
            }
            *frame = Frame { position, tangent, normal, ..*frame };
            (before, entering) = (Some(*frame), leaving);
        }
        self.is_traced = true;
    }

    /// The frame at a point as a quaternion x, y, z, w, if there is such a point. It turns the y axis
    /// along the line: use it to place beads, flags or the links of a chain.
    pub fn rotation<T: Real>(&self, point: usize) -> Option<[T; 4]> {
        let Frame { tangent, normal, .. } = *self.frames.get(point)?;
        let swing = Quaternion::between(Vector([0.0, 1.0, 0.0]), tangent);
        let Vector([x, _, z]) = swing.inverse().rotate(normal);
        let twist = Quaternion::from_turn(Vector([0.0, libm::atan2(x, z), 0.0]));
        Some((swing * twist).parts().narrow())
    }

    fn rings(&self) -> usize {
        (self.frames.len() - 1) * self.subdivisions + 1
    }

    /// The number of its vertices.
    pub fn vertices(&self) -> usize {
        self.rings() * self.ring.len()
    }

    /// Its triangles, anticlockwise from outside. They never change.
    pub fn indices(&self) -> impl Iterator<Item = u32> + Clone {
        let width = self.ring.len() as u32;
        let corners =
            (0..(self.rings() as u32 - 1) * width).filter(move |it| (it + 1) % width != 0);
        corners.flat_map(move |it| [it, it + 1, it + width, it + 1, it + width + 1, it + width])
    }

    /// Each vertex's place in a texture: from 0 to 1 along it, and round it. They never change.
    pub fn uvs<T: Real>(&self) -> impl Iterator<Item = [T; 2]> + Clone {
        let (width, rings) = (self.ring.len(), self.rings());
        let share = |part: usize, whole: usize| T::narrow(part as f64 / (whole - 1) as f64);
        (0..self.vertices()).map(move |it| [share(it / width, rings), share(it % width, width)])
    }

    /// Writes the position and the normal of each vertex, for the last trace.
    pub fn write<T: Real>(
        &self,
        radius: T,
        positions: &mut [[T; 3]],
        normals: &mut [[T; 3]],
    ) -> Outcome {
        Outcome::of(|| {
            let (radius, width) = (amount("radius", radius)?, self.ring.len());
            let has_room = positions.len().min(normals.len()) >= self.vertices();
            require(has_room, "positions and normals", "must each hold all of its vertices")?;
            let rings = positions.chunks_exact_mut(width).zip(normals.chunks_exact_mut(width));
            for (ring, (positions, normals)) in rings.take(self.rings()).enumerate() {
                let Frame { position, tangent, normal, is_cut } = self.section(ring);
                let (binormal, radius) = (tangent.cross(normal), if is_cut { 0.0 } else { radius });
                for ((vertex, facing), (sin, cos)) in
                    positions.iter_mut().zip(normals).zip(&self.ring)
                {
                    let outward = normal * *cos + binormal * *sin;
                    (*vertex, *facing) = ((position + outward * radius).narrow(), outward.narrow());
                }
            }
            Ok(())
        })
    }

    /// The frame of a ring. One that `is_cut` has no width.
    fn section(&self, ring: usize) -> Frame {
        let (link, part) = (ring / self.subdivisions, ring % self.subdivisions);
        let (start, t) = (self.frames[link], part as f64 / self.subdivisions as f64);
        if part == 0 {
            let is_after_cut = link > 0 && self.frames[link - 1].is_cut;
            // With no rings to spare within a cut link, its ends close it.
            let is_cut = self.subdivisions < 3 && (start.is_cut || is_after_cut);
            return Frame { is_cut, ..start };
        }
        let end = self.frames[link + 1];
        if start.is_cut {
            return Frame { is_cut: true, ..if t < 0.5 { start } else { end } };
        }
        let chord = end.position - start.position;
        let [first, last] = [start, end].map(|it| it.tangent * chord.length() - chord);
        let position =
            start.position + chord * t + (first * (1.0 - t) - last * t) * (t * (1.0 - t));
        let slope = chord + first * ((1.0 - t) * (1.0 - 3.0 * t)) + last * (t * (3.0 * t - 2.0));
        let tangent = slope.direction().unwrap_or(start.tangent);
        let [from, to] = [start, end].map(|it| it.carried(tangent));
        Frame {
            position,
            tangent,
            normal: from.towards(to, t).direction().unwrap_or(from),
            is_cut: false,
        }
    }
}
