//! The direct solve of a chain's linear equations, in which link i joins points i and i + 1: block
//! tridiagonal elimination, by one sweep each way.

use super::Work;
use super::rows::{LinkRow, PointRow};
use crate::math::{matrix::Matrix, vector::Vector};

/// Fills in `moved` and `tightened`.
pub fn solve<const N: usize>(work: &mut Work<N>) {
    let Some((last, points)) = work.points.split_last_mut() else { return };
    let mut contacts = work.contacts.as_slice();
    // All of the chain behind a point acts on it as one stiffness and one force.
    let (mut stiffness, mut force) = (Matrix::ZERO, Vector::ZERO);
    for (index, (point, link)) in points.iter_mut().zip(&mut work.links).enumerate() {
        let s = link.sideways;
        let mut own = stiffness + Matrix::diagonal(point.inertia + s);
        let mut between = None;
        while let Some((contact, rest)) =
            contacts.split_first().filter(|it| it.0.points[0] == index)
        {
            contacts = rest;
            if contact.is_engaged() {
                own = own + contact.stiffness(0, 0);
                if contact.points[1] != index {
                    let [far, up, down] = between.unwrap_or([Matrix::diagonal(s); 3]);
                    between = Some([
                        far + contact.stiffness(1, 1),
                        up - contact.stiffness(0, 1),
                        down - contact.stiffness(1, 0),
                    ]);
                }
            }
        }
        (stiffness, force) = match between {
            None => eliminate(point, link, own, force, Matrix::diagonal(s), [s; 2]),
            Some([far, up, down]) => eliminate(point, link, own, force, far, [up, down]),
        };
    }
    let engaged = contacts.iter().filter(|contact| contact.is_engaged());
    let own = engaged
        .fold(stiffness + Matrix::diagonal(last.inertia), |sum, it| sum + it.stiffness(0, 0));
    last.moved = if last.is_held { Vector::ZERO } else { own.inverse().apply(last.force + force) };

    let mut next = last.moved;
    for (point, link) in points.iter_mut().zip(&mut work.links).rev() {
        link.tightened += link.tightened_by_next.dot(next);
        point.moved += link.moved_by_next.apply(next) + link.moved_by_link * link.tightened;
        next = point.moved;
    }
}

/// Writes a point's and its link's unknowns in terms of the next point's, and returns what that
/// point feels. `up` is how the next point's motion pulls this one, and `down` the reverse.
#[inline(always)]
fn eliminate<const N: usize, C: Coupling<N>>(
    point: &mut PointRow<N>,
    link: &mut LinkRow<N>,
    own: Matrix<N>,
    behind: Vector<N>,
    far: Matrix<N>,
    [up, down]: [C; 2],
) -> (Matrix<N>, Vector<N>) {
    let mobility = if point.is_held { Matrix::ZERO } else { own.inverse() };
    point.moved = mobility.apply(point.force + behind);
    link.moved_by_next = up.after(mobility);
    let stiffness = far - down.before(link.moved_by_next);
    let force = down.on(point.moved);
    if !link.is_taut {
        (link.tightened, link.tightened_by_next) = (0.0, Vector::ZERO);
        link.moved_by_link = Vector::ZERO;
        return (stiffness, force);
    }
    link.moved_by_link = mobility.apply(link.arm);
    let per_pivot = 1.0 / (link.along.dot(link.moved_by_link) + link.compliance);
    link.tightened = (link.excess - link.along.dot(point.moved)) * per_pivot;
    let lengthened = link.along - link.moved_by_next.apply_transposed(link.along);
    link.tightened_by_next = lengthened * per_pivot;
    let pull = link.arm - down.on(link.moved_by_link);
    (stiffness + Matrix::outer(pull, lengthened) * per_pivot, force - pull * link.tightened)
}

/// Solves for the shifts that the last step's tensions would give. Coasting alone kinks a tight
/// rope of short links, and Newton's method would spend sweeps on undoing that.
pub fn predict<const N: usize>(work: &mut Work<N>, weight: f64) {
    let (mut stiffness, mut behind) = (0.0, Vector::ZERO);
    let mut links = work.links.iter_mut();
    for point in &mut work.points {
        let link = links.next();
        let (s, pull) = link.as_ref().map_or((0.0, Vector::ZERO), |link| {
            (weight * link.density, (link.span - link.turned) * link.density)
        });
        let mut following = 0.0;
        if !(point.is_held || point.is_touching) {
            let mobility = 1.0 / (point.inertia + stiffness + s);
            point.shift = (point.load + behind + pull) * mobility;
            following = s * mobility;
        }
        link.into_iter().for_each(|link| link.sideways = following);
        (stiffness, behind) = (s - s * following, point.shift * s - pull);
    }
    let Some((last, points)) = work.points.split_last_mut() else { return };
    let mut next = last.shift;
    for (point, link) in points.iter_mut().zip(&work.links).rev() {
        point.shift += next * link.sideways;
        next = point.shift;
    }
}

/// The stiffness between two points: a plain number, unless their link touches something.
trait Coupling<const N: usize>: Copy {
    fn on(self, vector: Vector<N>) -> Vector<N>;
    fn before(self, matrix: Matrix<N>) -> Matrix<N>;
    fn after(self, matrix: Matrix<N>) -> Matrix<N> {
        self.before(matrix)
    }
}

impl<const N: usize> Coupling<N> for f64 {
    fn on(self, vector: Vector<N>) -> Vector<N> {
        vector * self
    }

    fn before(self, matrix: Matrix<N>) -> Matrix<N> {
        matrix * self
    }
}

impl<const N: usize> Coupling<N> for Matrix<N> {
    fn on(self, vector: Vector<N>) -> Vector<N> {
        self.apply(vector)
    }

    fn before(self, matrix: Self) -> Self {
        self.times(&matrix)
    }

    fn after(self, matrix: Self) -> Self {
        matrix.times(&self)
    }
}
