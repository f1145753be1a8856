//! Sliding downhill to where the forces balance, by pseudo-transient continuation (Kelley and Keyes,
//! *SIAM J. Numer. Anal.* 35, 1998): implicit steps along q′ = acceleration at rest, which lengthen
//! until they are Newton's.

use huygens::internal::dop853::Rate;
use huygens_model::{Dynamics, Machine};

use super::matrix::{self, Complex, Matrix};
use crate::Error;
use crate::model::Settings;

const MOST_STEPS: usize = 2000;

/// A system at rest at some positions, and how its accelerations change from there.
pub struct Linearised {
    pub positions: Vec<f64>,
    accelerations: Vec<f64>,
    pub by_position: Matrix,
    /// At the balance, only the part that does no work.
    pub by_speed: Matrix,
    /// The stiffness against which a small one counts as none.
    pub scale: f64,
}

fn linearise(equation: &mut Machine<f64>, positions: Vec<f64>) -> Option<Linearised> {
    let n = positions.len();
    let units = (0..4 * n * n).map(|index| f64::from(index / (2 * n) == index % (2 * n)));
    let state: Vec<f64> = positions.iter().copied().chain(vec![0.0; n]).chain(units).collect();
    let mut rate = state.clone();
    equation.rate(0.0, &state, &mut rate);
    let [by_position, by_speed] =
        [0, n].map(|first| Matrix::from_fn(n, |i, j| rate[2 * n * (1 + first + j) + n + i].into()));
    let (accelerations, scale) = (rate[n..2 * n].to_vec(), by_position.norm());
    let is_sound = (length(&accelerations) + scale).is_finite();
    is_sound.then_some(Linearised { positions, accelerations, by_position, by_speed, scale })
}

fn length(vector: &[f64]) -> f64 {
    vector.iter().map(|part| part.abs()).sum()
}

pub fn descend(settings: &Settings) -> Result<Linearised, Error> {
    let (written, parameters) = (&settings.mechanics().written, settings.parameters());
    let dynamics = Dynamics::new(written, |index| Some(parameters[index]));
    if dynamics.depends_on_time() {
        let cure = settings
            .mechanics()
            .drive()
            .map_or("turn its drive off".into(), |it| format!("set {}=0", it[0]));
        return Err(
            Error::input("the system is driven, so it has no balance to rest at").with_help(cure)
        );
    }
    let start = written.coordinates.iter().map(|it| settings[&*it.position.name]).collect();
    let (mut equation, mut rounding) = (
        Machine::new(&dynamics.rate_with_tangent(), 0.0, &[]),
        Machine::new(&dynamics.rounding(), 0.0, &[]),
    );
    let mut at_rest = slide(&mut equation, &mut rounding, start).ok_or_else(|| {
        Error::input("there is no stable balance downhill from the start").with_help(
            "check that a smooth force holds each coordinate back, or start nearer to a balance",
        )
    })?;
    let (n, state) = (
        at_rest.positions.len(),
        [&at_rest.positions[..], &vec![0.0; at_rest.positions.len()]].concat(),
    );
    let mass = written.evaluate(written.mass_matrix(), parameters, 0.0, &state);
    let mass = Matrix::from_fn(n, |i, j| mass[i * n + j].into());
    let forces =
        Matrix::from_fn(n, |i, j| (0..n).map(|k| mass[(i, k)] * at_rest.by_speed[(k, j)]).sum());
    let idle = Matrix::from_fn(n, |i, j| match (forces[(i, j)].re, forces[(j, i)].re) {
        // Equations as they stand do not say what the masses are, but friction pulls both ways alike.
        (a, b) if written.energies().is_none() => if a * b < 0.0 { a } else { 0.0 }.into(),
        (a, b) => if (a - b).abs() > 1e-12 * forces.norm() { 0.5 * (a - b) } else { 0.0 }.into(),
    });
    let columns: Vec<_> =
        (0..n).map(|j| mass.solve((0..n).map(|i| idle[(i, j)]).collect())).collect();
    at_rest.by_speed =
        Matrix::from_fn(n, |i, j| if idle.norm() > 0.0 { columns[j][i] } else { 0.0.into() });
    Ok(at_rest)
}

fn slide(
    equation: &mut Machine<f64>,
    rounding: &mut Machine<f64>,
    start: Vec<f64>,
) -> Option<Linearised> {
    let (n, mut here) = (start.len(), linearise(equation, start)?);
    let (mut delay, mut steepest) =
        (1e-3 / (here.scale + length(&here.accelerations) + 1e-100), here.scale);
    for _ in 0..MOST_STEPS {
        // A step that is long beside the steepest way off a hilltop would climb back onto it.
        let growth =
            here.by_position.eigenvalues().into_iter().max_by(|a, b| a.re.total_cmp(&b.re))?;
        delay = delay.min(0.5 / growth.re.max(0.0)).min(1e10 / here.scale);
        let shifted = |by: Complex| {
            Matrix::from_fn(n, |i, j| by * f64::from(i == j) - here.by_position[(i, j)])
        };
        let pulls = here.accelerations.iter().map(|&it| it.into()).collect();
        let mut change: Vec<f64> =
            shifted((1.0 / delay).into()).solve(pulls).iter().map(|it| it.re).collect();

        rounding.run(0.0, &[&here.positions[..], &vec![0.0; n]].concat());
        let (noise, size) = (rounding.outputs().sum::<f64>(), length(&here.positions) + 1e-3);
        let is_still = length(&here.accelerations) <= noise
            || (length(&change) <= 1e-15 * size && delay * here.scale >= 0.1);
        if is_still && growth.re <= 1e-13 * here.scale {
            // A balance that is flat, as on x⁴, has only the slope on the way to be compared with.
            let scale = if here.scale < 1e-20 * steepest { steepest } else { here.scale };
            return is_firm(equation, &here, noise).then_some(Linearised { scale, ..here });
        } else if is_still {
            let way_off = shifted(growth).null_vectors(1).remove(0);
            let unit = way_off
                .iter()
                .copied()
                .max_by(|a, b| matrix::size(*a).total_cmp(&matrix::size(*b)))?;
            change = way_off.iter().map(|&it| 1e-6 * size * (it / unit).re).collect();
        }
        let there =
            linearise(equation, here.positions.iter().zip(&change).map(|(a, b)| a + b).collect());
        let surprise = |there: &Linearised| -> f64 {
            let foreseen = |i: usize| {
                here.accelerations[i]
                    + (0..n).map(|j| here.by_position[(i, j)].re * change[j]).sum::<f64>()
            };
            (0..n).map(|i| (there.accelerations[i] - foreseen(i)).abs()).sum()
        };
        match there.filter(|it| {
            is_still || surprise(it) <= 0.1 * length(&here.accelerations) + 4.0 * noise
        }) {
            Some(there) if length(&there.positions) > 1e15 => return None,
            Some(there) => {
                (steepest, here, delay) = (steepest.max(there.scale), there, 2.0 * delay)
            }
            None => delay *= 0.25,
        }
    }
    None
}

/// Whether nothing pushes on away from a balance in the ways that it has no stiffness, as happens
/// on x³ or −x⁴.
fn is_firm(equation: &mut Machine<f64>, balance: &Linearised, noise: f64) -> bool {
    let is_flat = |value: &Complex| matrix::size(*value) <= 1e-13 * balance.scale;
    let flat = balance.by_position.eigenvalues().into_iter().filter(is_flat).count();
    let step = 1e-3 * (length(&balance.positions) + 1e-3);
    balance.by_position.null_vectors(flat).iter().all(|way| {
        [step, -step].into_iter().all(|step| {
            let positions =
                balance.positions.iter().zip(way).map(|(at, way)| at + step * way.re).collect();
            linearise(equation, positions).is_none_or(|there| {
                let push: f64 =
                    there.accelerations.iter().zip(way).map(|(push, way)| push * way.re).sum();
                push * step.signum() <= 10.0 * noise + balance.scale * step * step
            })
        })
    })
}
