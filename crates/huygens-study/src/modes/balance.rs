//! Sliding downhill to where the forces balance, by pseudo-transient continuation (Kelley and Keyes,
//! *SIAM J. Numer. Anal.* 35, 1998): implicit steps along q′ = acceleration at rest, which lengthen
//! until they are Newton's.

use super::linear::{Ground, Linearised};
use super::matrix::{self, Complex, Matrix};

const MOST_STEPS: usize = 2000;

fn length(vector: &[f64]) -> f64 {
    vector.iter().map(|part| part.abs()).sum()
}

impl Ground<'_> {
    /// If it `leaves_hilltops`, the balance is one that is stable with no help from the speeds.
    pub fn slide(&self, start: &[f64], leaves_hilltops: bool) -> Option<Linearised> {
        let mut here = self.linearise(start, None)?;
        let mut delay = 1e-3 / (here.by_place.norm() + length(&here.rates) + 1e-100);
        // The furthest out that each place has been, and the stiffest.
        let (mut furthest, mut steepest) = (vec![0.0_f64; start.len()], vec![0.0_f64; start.len()]);
        for _ in 0..MOST_STEPS {
            let n = here.ways.len();
            for (way, &(own, _)) in here.ways.iter().enumerate() {
                furthest[own] = furthest[own].max(here.places[own].abs() / self.sizes[own]);
                steepest[own] = steepest[own].max(here.stiffness(way));
            }
            let grows = |it: &(Complex, f64)| leaves_hilltops && it.0.re > it.1;
            let growth = here
                .by_place
                .eigenvalues()
                .into_iter()
                .filter(grows)
                .map(|it| it.0)
                .max_by(|a, b| a.re.total_cmp(&b.re));
            // A step that is long beside the steepest way off a hilltop would climb back onto it.
            delay = growth.map_or(delay, |it| delay.min(0.5 / it.re));
            let inertia = |i: usize| (1.0 / delay).max(1e-10 * here.stiffness(i));
            let implicit =
                Matrix::from_fn(n, |i, j| -here.by_place[(i, j)] + inertia(i) * f64::from(i == j));
            let mut change: Vec<f64> = implicit
                .solve(here.rates.iter().map(|&it| it.into()).collect())
                .iter()
                .map(|it| it.re)
                .collect();

            let is_still = (0..n).all(|i| {
                let reach = 1e-16 * furthest[here.ways[i].0];
                here.rates[i].abs() <= here.noise[i] + reach * here.stiffness(i)
            });
            let size = length(&furthest) + 1e-3;
            match growth {
                Some(growth) if is_still => {
                    let way_off = here.by_place.shifted(growth).null_vectors(1).remove(0);
                    let unit = way_off
                        .iter()
                        .copied()
                        .max_by(|a, b| matrix::size(*a).total_cmp(&matrix::size(*b)))?;
                    change = way_off.iter().map(|&it| 1e-6 * size * (it / unit).re).collect();
                }
                None if is_still => {
                    // A balance that is flat, as on x⁴, has only the slope on the way to be compared with.
                    let is_flat: Vec<bool> = (0..n)
                        .map(|i| here.stiffness(i) < 1e-20 * steepest[here.ways[i].0])
                        .collect();
                    here.by_place =
                        Matrix::from_fn(n, |i, j| here.by_place[(i, j)] * f64::from(!is_flat[i]));
                    return self.is_firm(&here, 1e-3 * size, length(&steepest)).then_some(here);
                }
                _ => {}
            }
            let is_foreseen = |there: &Linearised| {
                let foreseen = |i: usize| {
                    here.rates[i]
                        + (0..n).map(|j| here.by_place[(i, j)].re * change[j]).sum::<f64>()
                };
                let has_same_ways =
                    there.ways.iter().map(|it| it.0).eq(here.ways.iter().map(|it| it.0));
                let surprise = || (0..n).map(|i| (there.rates[i] - foreseen(i)).abs()).sum::<f64>();
                is_still
                    || !has_same_ways
                    || surprise() <= 0.1 * length(&here.rates) + 4.0 * length(&here.noise)
            };
            match self.linearise(&here.moved(&change), None).filter(is_foreseen) {
                Some(there) if length(&there.places) > 1e30 * (1.0 + length(start)) => return None,
                Some(there) => (here, delay) = (there, 2.0 * delay),
                None => delay *= 0.25,
            }
        }
        None
    }

    /// Whether nothing pushes on away from a balance in the ways that it has no stiffness, as happens
    /// on x³ or −x⁴.
    fn is_firm(&self, balance: &Linearised, step: f64, steepest: f64) -> bool {
        let flat = balance
            .by_place
            .eigenvalues()
            .into_iter()
            .filter(|it| matrix::size(it.0) <= it.1)
            .count();
        balance.by_place.null_vectors(flat).iter().all(|way| {
            [step, -step].into_iter().all(|step| {
                let amounts: Vec<f64> = way.iter().map(|it| step * it.re).collect();
                self.linearise(&balance.moved(&amounts), None).is_none_or(|there| {
                    let push: f64 =
                        there.rates.iter().zip(way).map(|(push, way)| push * way.re).sum();
                    push * step.signum()
                        <= 10.0 * length(&there.noise)
                            + steepest.min(balance.by_place.norm()) * step * step
                })
            })
        })
    }

    /// Whether the slopes at a balance depend on the side from which it is reached.
    pub fn is_kinked(&self, balance: &Linearised, start: &[f64]) -> bool {
        let side = |sign: f64| {
            let beside = |(k, place): (usize, &f64)| {
                let reach = 1e-12 * (place.abs() + start[k].abs()) + 1e-100 * self.sizes[k];
                place + sign * reach * (1.0 + 0.37 * k as f64)
            };
            self.linearise(
                &balance.places,
                Some(&Vec::from_iter(balance.places.iter().enumerate().map(beside))),
            )
        };
        let (Some(a), Some(b)) = (side(1.0), side(-1.0)) else { return false };
        let n = a.ways.len().min(b.ways.len());
        (0..n * n).map(|it| (it / n, it % n)).any(|at| {
            let stiffness = a.stiffness(at.0).max(b.stiffness(at.0));
            matrix::size(a.by_place[at] - b.by_place[at]) > 1e-6 * stiffness
        })
    }
}
