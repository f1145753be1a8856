//! Small oscillations about a balance: normal modes.
//!
//! ```
//! use huygens_study::{Scene, modes::Modes};
//!
//! let slow = Modes::find(&Scene::new("double")?)?.frequencies()[0];
//! let textbook = (9.81 * (2.0 - 2_f64.sqrt())).sqrt() / std::f64::consts::TAU;
//! assert!((slow - textbook).abs() < 1e-14);
//! # Ok::<(), huygens_study::Error>(())
//! ```

mod balance;
mod matrix;

use std::f64::consts::TAU;

use self::balance::Linearised;
use self::matrix::{Complex, Matrix};
use crate::model::{self, Pace};
use crate::{Error, Integrator, Scene};

/// The undamped small oscillations of a system about the stable balance downhill from its start.
///
/// Near it, M·q″ + G·q′ + K·q = 0, where G holds the forces that do no work, such as Coriolis's
/// (Gantmacher, *Lectures in Analytical Mechanics*, chapters 5 and 6). Friction is left out.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Modes {
    coordinates: Vec<String>,
    /// Each coordinate at the balance.
    balance: Vec<f64>,
    /// In Hz, lowest first. A free coordinate has 0.
    frequencies: Vec<f64>,
    /// For each mode, how far each coordinate swings, with the largest as 1.
    shapes: Vec<Vec<f64>>,
    /// Each coordinate moves as shape·cos(ωt + phase).
    phases: Vec<Vec<f64>>,
}

impl Modes {
    /// Finds the balance and its modes. A system with no stable balance, or one that is driven, is
    /// refused.
    pub fn find(scene: &Scene) -> Result<Self, Error> {
        let mechanics = scene.model().mechanics("modes")?;
        model::start(&scene.settings, Integrator::default(), Pace::for_run(0.0))?;
        let at_rest = balance::descend(&scene.settings)?;
        let coordinates = mechanics.written.coordinates.iter().map(|it| it.position.name.clone());
        let (frequencies, (shapes, phases)) = oscillations(&at_rest)
            .ok_or_else(|| {
                Error::input("the balance is not stable: a small motion about it grows")
                    .with_help("start nearer to a stable one, or check the signs of the forces")
            })?
            .into_iter()
            .unzip();
        Ok(Self {
            coordinates: coordinates.collect(),
            balance: at_rest.positions,
            frequencies,
            shapes,
            phases,
        })
    }

    /// The names of the coordinates.
    pub fn coordinates(&self) -> &[String] {
        &self.coordinates
    }

    /// Each coordinate at the balance.
    pub fn balance(&self) -> &[f64] {
        &self.balance
    }

    /// Each mode's frequency in Hz, lowest first. A free coordinate has 0.
    pub fn frequencies(&self) -> &[f64] {
        &self.frequencies
    }

    /// For each mode, how far each coordinate swings, with the largest as 1.
    pub fn shapes(&self) -> &[Vec<f64>] {
        &self.shapes
    }

    /// For each mode, the angle by which each coordinate leads: it moves as shape·cos(ωt + phase).
    /// All are 0 unless a spin makes the mode go round.
    pub fn phases(&self) -> &[Vec<f64>] {
        &self.phases
    }
}

/// How far each coordinate swings, and its phase.
type Shape = (Vec<f64>, Vec<f64>);

/// Each frequency and its shape, unless a motion grows.
fn oscillations(at_rest: &Linearised) -> Option<Vec<(f64, Shape)>> {
    let (Linearised { by_position, by_speed, scale, .. }, n) = (at_rest, at_rest.positions.len());
    // Each ω², from q″ = A·q + B·q′ with q ∝ exp(iωt).
    let (mut squares, noise): (Vec<Complex>, f64) = if by_speed.norm() == 0.0 {
        (by_position.eigenvalues().into_iter().map(|it| -it).collect(), 1e-13 * scale)
    } else {
        let rate = scale.sqrt() + by_speed.norm();
        let first_order =
            Matrix::from_fn(2 * n, |i, j| match (i.checked_sub(n), j.checked_sub(n)) {
                (None, _) => (rate * f64::from(j == n + i)).into(),
                (Some(i), None) => by_position[(i, j)] / rate,
                (Some(i), Some(j)) => by_speed[(i, j)],
            });
        let mut squares: Vec<Complex> =
            first_order.eigenvalues().into_iter().map(|it| -it * it).collect();
        squares.sort_by(|a, b| a.re.total_cmp(&b.re));
        (squares.into_iter().step_by(2).collect(), 1e-13 * rate * rate)
    };
    if squares.iter().any(|it| it.re < -noise || it.im.abs() > 1e-7 * it.re + noise) {
        return None;
    }
    squares.sort_by(|a, b| a.re.total_cmp(&b.re));
    let mut modes = Vec::new();
    for equal in squares.chunk_by(|a, b| b.re - a.re <= 1e-11 * b.re + noise) {
        let omega = if equal[0].re <= noise { 0.0 } else { equal[0].re.sqrt() };
        let balance = Matrix::from_fn(n, |i, j| {
            by_position[(i, j)]
                + by_speed[(i, j)] * Complex::new(0.0, omega)
                + omega * omega * f64::from(i == j)
        });
        modes.extend(
            balance.null_vectors(equal.len()).into_iter().map(|it| (omega / TAU, shape(&it))),
        );
    }
    Some(modes)
}

fn shape(vector: &[Complex]) -> Shape {
    let largest = vector.iter().map(|&it| matrix::size(it)).fold(0.0, f64::max);
    let unit = vector
        .iter()
        .copied()
        .find(|&it| matrix::size(it) >= (1.0 - 1e-9) * largest)
        .unwrap_or_default();
    let polar = |part: Complex| match matrix::size(part) {
        ..1e-13 => (0.0, 0.0),
        size if part.im.abs() <= 1e-6 * size => (size.copysign(part.re), 0.0),
        size => {
            let sign = if part.re.abs() > 1e-6 * size { part.re } else { part.im }.signum();
            (sign * size, libm::atan2(sign * part.im, sign * part.re))
        }
    };
    vector.iter().map(|&part| polar(part / unit)).unzip()
}
