//! How far a series can be trusted, and what it sums to.
//!
//! No threshold here has a unit: each series is judged against its own first terms, in powers of the
//! time over a unit that follows the step.

use huygens::integrate::Number;
use huygens::internal::Lanewise;

use super::regime::Regime;
use crate::graph::Op;
use crate::lanes::Lanes;
use crate::taylor::{Band, Recurrence};

/// The most by which a step may grow on the last, as a power of two.
const GROWTH: f64 = 2.0;
/// How many of the last terms are judged, since a symmetry can make several in a row vanish.
const TAIL: usize = 6;

/// The order of the series, and how small its last terms must be.
#[derive(Clone, Copy)]
pub struct Precision {
    pub order: usize,
    /// For each of the last terms, log₂ of the share of its series' size that it may be.
    allowed: [f64; TAIL],
    /// How many times larger a tangent's may be.
    tangent_slack: f64,
    /// Whether to run machine code where there is any. The bits are the same.
    #[cfg_attr(not(target_arch = "x86_64"), expect(dead_code, reason = "only x86-64 has any"))]
    pub is_native: bool,
}

impl Precision {
    pub fn new(tolerance: f64, tangent_tolerance: f64, is_native: bool) -> Self {
        // Errors add up over thousands of steps, so each one gets a small share.
        let octaves = libm::log2(0.125 * tolerance);
        // The quickest by measurement; two either way cost a few percent.
        let order = (8.0 - 0.33 * octaves).max(12.0) as usize;
        let share =
            |below: usize| if below < 2 { 1.0 } else { (order - below - 2) as f64 / order as f64 };
        let allowed = std::array::from_fn(|below| octaves * share(below));
        Self { order, allowed, tangent_slack: (tangent_tolerance / tolerance).max(1.0), is_native }
    }
}

/// 1/k.
pub const RECIPROCALS: [f64; 32] = {
    let (mut table, mut k) = ([0.0; 32], 1);
    while k < table.len() {
        table[k] = 1.0 / k as f64;
        k += 1;
    }
    table
};

/// Bounds on how far a series falls and rises within `s`. Each is convex in s, so it is the
/// furthest that it goes if it is positive.
#[inline(always)]
pub fn sweep<const W: usize>(
    term: impl Fn(usize) -> Lanes<W>,
    order: usize,
    s: Lanes<W>,
) -> [Lanes<W>; 2] {
    let zero = Lanes::splat(0.0);
    let (mut down, mut up) = (zero, zero);
    for k in (2..order + 1).rev() {
        (down, up) = ((down + zero.smaller(term(k))) * s, (up + zero.larger(term(k))) * s);
    }
    [-((down + term(1)) * s), (up + term(1)) * s]
}

pub struct Series<'a, const W: usize> {
    regime: &'a Regime,
    pub order: usize,
    columns: usize,
    rows: &'a [[f64; W]],
}

impl<'a, const W: usize> Series<'a, W> {
    #[inline(always)]
    pub fn of(regime: &'a Regime, order: usize, rows: &'a [[f64; W]]) -> Self {
        Self { regime, order, columns: regime.recurrence.columns, rows }
    }

    #[inline(always)]
    pub fn term(&self, column: usize, k: usize) -> Lanes<W> {
        Lanes(self.rows[k * self.columns + column])
    }

    /// The longest step that keeps the last terms of each flow and each watched series small beside
    /// its first terms (Jorba and Zou, 2005). A coordinate is then as accurate as the way that it has come.
    #[inline(always)]
    pub fn reach(&self, precision: &Precision) -> Lanes<W> {
        let (Regime { layout, parts, watches, bands, .. }, zero) = (self.regime, Lanes::splat(0.0));
        let (head, flows) = (self.order / 2 + 1, layout.flows());
        let mut tail = [zero; TAIL];
        for index in 0..parts * flows + watches.len() + bands.len() {
            let (column, slack) = match index.checked_sub(parts * flows) {
                None => (
                    Recurrence::FLOWS + index,
                    if index < flows { 1.0 } else { precision.tangent_slack },
                ),
                Some(rest) => (
                    watches.get(rest).map_or_else(|| bands[rest - watches.len()].0, |it| it.column),
                    1.0,
                ),
            };
            let mut size = zero;
            for k in (0..head + 1).rev() {
                size = size * 0.5 + self.term(column, k).abs();
            }
            // What has yet to move has no size to be judged by. Sums, unlike maxima, pass on a NaN.
            let weight =
                size.at_most(zero, zero, Lanes::splat(1.0) / (size * slack + 1e-280)) + size * 0.0;
            for below in 0..TAIL {
                tail[below] = tail[below] + self.term(column, self.order - below).abs() * weight;
            }
        }
        let (mut octaves, mut sum) = (Lanes::splat(GROWTH), zero);
        for below in 0..TAIL.min(self.order - head) {
            let spare = -tail[below].octaves() + precision.allowed[below];
            (octaves, sum) =
                (octaves.smaller(spare * RECIPROCALS[self.order - below]), sum + tail[below]);
        }
        // A series that has overflowed is tried again on a far shorter unit.
        sum.at_most(Lanes::splat(f64::MAX), octaves, Lanes::splat(-16.0)).exp2()
    }

    /// Visits the index of each part of the state and the tangent, with its change in a step of `s`.
    #[inline(always)]
    pub fn changes(&self, unit: Lanes<W>, s: Lanes<W>, mut visit: impl FnMut(usize, Lanes<W>)) {
        let (layout, zero) = (self.regime.layout, Lanes::splat(0.0));
        let (n, square) = (layout.coordinates, s * s);
        for part in 0..self.regime.parts {
            for flow in 0..layout.flows() {
                let column = Recurrence::FLOWS + part * layout.flows() + flow;
                // Odd and even terms apart, so that four short chains run at once.
                let (mut speed, mut distance) = ([zero; 2], [zero; 2]);
                let mut k = self.order;
                if k % 2 == 1 {
                    (speed[0], distance[0]) =
                        (self.term(column, k), self.term(column, k) * RECIPROCALS[k + 1]);
                    k -= 1;
                }
                while k > 0 {
                    for even in 0..2 {
                        let term = self.term(column, k - 1 + even);
                        speed[even] = speed[even] * square + term;
                        distance[even] = distance[even] * square + term * RECIPROCALS[k + even];
                    }
                    k -= 2;
                }
                let index = part * layout.state() + flow;
                visit(n + index, (speed[0] + speed[1] * s) * s);
                if flow < n {
                    visit(
                        index,
                        (self.term(column, 0) + (distance[0] + distance[1] * s) * s) * (unit * s),
                    );
                }
            }
        }
    }
}

impl Band {
    /// How far an argument may fall and rise from its value, given the largest that it has been.
    #[inline(always)]
    pub(super) fn room<const W: usize>(self, value: Lanes<W>, peak: Lanes<W>) -> [Lanes<W>; 2] {
        let (size, endless) = (value.abs(), Lanes::splat(f64::MAX));
        let (inwards, outwards) = match self {
            Self::Pole => (size * 0.6 + Op::LEAST_BASE, size * 7.0 + Op::LEAST_BASE),
            // Below −745 it is exactly 0, and within that its last terms show a rise of about this much.
            Self::Growth => return [endless, (size * 0.125 + 4.0).larger(-value + -700.0)],
            // Its slope is rounded to 0 from 19 on.
            Self::Plateau => ((size + -18.0).larger(Lanes::splat(2.0)), endless),
            Self::Wall(power) => return [peak * (4.0 / power); 2],
        };
        let [down, up] = [[outwards, inwards], [inwards, outwards]]
            .map(|[a, b]| value.at_most(Lanes::splat(0.0), a, b));
        [down, up]
    }
}
