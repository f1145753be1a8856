//! The series of one path, or of four side by side, and the longest step that they allow.
//!
//! This is the part of a step that every lane does alike.

use std::sync::Arc;

use huygens::integrate::Number;
use huygens::internal::Lanewise;

use super::regime::{Kind, Regime, Watch};
use super::series::{Precision, RECIPROCALS, Series, sweep};
use crate::graph::Variable;
use crate::lanes::Lanes;
use crate::tape::Numbers;
use crate::taylor::Recurrence;

/// The lanes in a wide pack.
pub const WIDE: usize = 4;

/// A lane's own numbers. The unit is a power of two, so that it changes no bit; its sign is time's
/// direction. The length of the step and the reach of the series are in that unit.
pub const UNIT: usize = 0;
pub const LENGTH: usize = 1;
pub const REACH: usize = 2;
/// What rounding has left out of each part of the state and the tangent. Then for each watch, the
/// least room that it is taken to have; and for each band, the largest that its argument has been.
const CARRIES: usize = 3;

/// A series that reaches less far than this was judged on too long a unit, and is made again.
const LEAST_REACH: f64 = 0.125;
/// Numbers that begin on a cache line.
struct Cells {
    buffer: Vec<f64>,
    first: usize,
}

impl Cells {
    const LINE: usize = 8;

    fn new(count: usize) -> Self {
        let buffer = vec![0.0; count + Self::LINE];
        Self { first: buffer.as_ptr().addr().wrapping_neg() / 8 % Self::LINE, buffer }
    }

    #[inline(always)]
    fn get(&self) -> &[f64] {
        &self.buffer[self.first..]
    }

    #[inline(always)]
    fn get_mut(&mut self) -> &mut [f64] {
        &mut self.buffer[self.first..]
    }
}

impl Clone for Cells {
    fn clone(&self) -> Self {
        let count = self.buffer.len() - Self::LINE;
        let mut copy = Self::new(count);
        copy.get_mut()[..count].copy_from_slice(&self.get()[..count]);
        copy
    }
}

#[derive(Clone)]
pub struct Pack {
    pub regime: Arc<Regime>,
    pub precision: Precision,
    /// 1 or [`WIDE`].
    pub width: usize,
    /// The recurrence's, which begin with the inputs: the time and state at the start of the step.
    cells: Cells,
    own: Vec<f64>,
    /// Whether a parameter or a branch has changed since the last series.
    is_stale: bool,
}

/// Calls a method that is generic over the width, with the best instructions that there are.
macro_rules! at_width {
    ($pack:ident.$method:ident($($argument:expr),*)) => {
        match $pack.width {
            1 => $pack.$method::<1>($($argument),*),
            _ => vectorised($pack.avx2(), #[inline(always)] || $pack.$method::<WIDE>($($argument),*)),
        }
    };
}

#[cfg(target_arch = "x86_64")]
use crate::taylor::native::{Avx2, Kernel, vectorised};

#[cfg(not(target_arch = "x86_64"))]
fn vectorised<T>((): (), work: impl FnOnce() -> T) -> T {
    work()
}

impl Pack {
    pub fn new(regime: &Arc<Regime>, precision: Precision, width: usize) -> Self {
        let mut cells = Cells::new(regime.recurrence.cells(precision.order) * width);
        for (cell, number) in regime.recurrence.constants(precision.order) {
            cells.get_mut()[cell * width..][..width].fill(number);
        }
        let mut own = vec![0.0; (CARRIES + 2 * regime.layout.state()) * width];
        let floors =
            regime.watches.iter().map(Watch::usual_floor).chain(regime.bands.iter().map(|_| 0.0));
        own.extend(floors.flat_map(|floor| std::iter::repeat_n(floor, width)));
        Self { regime: regime.clone(), precision, width, cells, own, is_stale: true }
    }

    /// The same paths, between steps, under other equations.
    pub fn under(&self, regime: &Arc<Regime>) -> Self {
        let mut pack = Self::new(regime, self.precision, self.width);
        let [inputs, shared] = [regime.layout.inputs(), self.floors()].map(|it| it * self.width);
        pack.cells.get_mut()[..inputs].copy_from_slice(&self.cells.get()[..inputs]);
        pack.own[..shared].copy_from_slice(&self.own[..shared]);
        pack
    }

    fn floors(&self) -> usize {
        CARRIES + 2 * self.regime.layout.state()
    }

    #[inline]
    pub fn own(&self, index: usize, lane: usize) -> f64 {
        self.own[index * self.width + lane]
    }

    pub fn set_own(&mut self, index: usize, value: f64) {
        self.own[index * self.width..][..self.width].fill(value);
    }

    /// For a watch, the least room that it is taken to have. The bands come after the watches.
    pub fn floor(&self, watch: usize) -> f64 {
        self.own(self.floors() + watch, 0)
    }

    pub fn set_floor(&mut self, watch: usize, floor: f64) {
        self.set_own(self.floors() + watch, floor);
    }

    #[inline]
    pub fn input(&self, variable: Variable, lane: usize) -> f64 {
        self.cells.get()[self.regime.layout.place(variable) * self.width + lane]
    }

    pub fn inputs(&self, lane: usize) -> Numbers {
        let cells = &self.cells.get()[..self.regime.layout.inputs() * self.width];
        if self.width == 1 {
            cells.into()
        } else {
            cells[lane..].iter().copied().step_by(self.width).collect()
        }
    }

    /// Gives every lane these inputs.
    pub fn set_inputs(&mut self, inputs: &[f64]) {
        self.cells
            .get_mut()
            .chunks_mut(self.width)
            .zip(inputs)
            .for_each(|(cell, &value)| cell.fill(value));
    }

    pub fn set_input(&mut self, variable: Variable, lane: usize, value: f64) {
        let place = self.regime.layout.place(variable);
        if std::mem::replace(&mut self.cells.get_mut()[place * self.width + lane], value) != value {
            match place {
                0 => {}
                _ if place <= 2 * self.regime.layout.state() => {
                    self.own[(CARRIES + place - 1) * self.width + lane] = 0.0
                }
                _ => self.is_stale = true,
            }
        }
    }

    /// A column's terms in the first lane.
    #[inline]
    pub fn terms(&self, column: usize) -> impl Iterator<Item = f64> {
        let Recurrence { fixed, columns, .. } = self.regime.recurrence;
        let cells = &self.cells.get()[(fixed + column) * self.width..];
        (0..=self.precision.order).map(move |k| cells[k * columns * self.width])
    }

    /// Drops the flows' terms above the first order, and any there that is no number.
    pub fn keep_first_order(&mut self) {
        let Regime { layout, parts, recurrence, .. } = &*self.regime;
        for k in 1..=self.precision.order {
            let first =
                (recurrence.fixed + k * recurrence.columns + Recurrence::FLOWS) * self.width;
            let terms = &mut self.cells.get_mut()[first..][..parts * layout.flows() * self.width];
            terms.iter_mut().filter(|it| k > 1 || !it.is_finite()).for_each(|it| *it = 0.0);
        }
    }

    /// Gives a lane the path of a narrow pack, between steps.
    pub fn take_over(&mut self, lane: usize, narrow: &Self) {
        let (layout, cells) = (self.regime.layout, self.cells.get_mut().as_chunks_mut::<WIDE>().0);
        for (place, (cell, &value)) in
            cells.iter_mut().zip(&narrow.cells.get()[..layout.inputs()]).enumerate()
        {
            self.is_stale |= place > 2 * layout.state() && cell[lane] != value;
            cell[lane] = value;
        }
        self.own
            .as_chunks_mut::<WIDE>()
            .0
            .iter_mut()
            .zip(&narrow.own)
            .for_each(|(cell, &value)| cell[lane] = value);
    }

    /// Gives a narrow pack a lane's path, with the step that is proposed for it.
    pub fn hand_back(&self, lane: usize, narrow: &mut Self) {
        let Regime { layout, parts, recurrence, watches, bands, .. } = &*self.regime;
        let (from, to) = (self.cells.get().as_chunks::<WIDE>().0, narrow.cells.get_mut());
        (0..=parts * layout.state()).for_each(|place| to[place] = from[place][lane]);
        let flows = (Recurrence::FLOWS..).take(parts * layout.flows());
        for column in
            flows.chain(watches.iter().map(|it| it.column)).chain(bands.iter().map(|it| it.0))
        {
            for k in 0..=self.precision.order {
                let cell = recurrence.fixed + k * recurrence.columns + column;
                to[cell] = from[cell][lane];
            }
        }
        narrow
            .own
            .iter_mut()
            .zip(self.own.as_chunks::<WIDE>().0)
            .for_each(|(value, cell)| *value = cell[lane]);
    }

    #[cfg(target_arch = "x86_64")]
    #[inline]
    fn avx2(&self) -> Option<Avx2> {
        Avx2::detect().filter(|_| self.precision.is_native)
    }

    #[cfg(not(target_arch = "x86_64"))]
    fn avx2(&self) {}

    /// Works out each lane's series, and the step that it allows, which is 0 if the unit must first
    /// shrink. Returns a bit for each lane whose step is 0, or may hold an event.
    pub fn propose(&mut self) -> u32 {
        at_width!(self.propose_lanes())
    }

    /// Moves each lane to the end of its step.
    pub fn advance(&mut self) {
        at_width!(self.advance_lanes())
    }

    /// The state and the tangent so far into the step, with all the lanes of each part together.
    pub fn interpolate(&self, s: f64, values: &mut [f64]) {
        at_width!(self.interpolate_lanes(s, values))
    }

    /// A bit for each lane in whose step a coordinate may go further than `reach` from its centre.
    pub fn strays(&self, coordinate: usize, centres: [f64; WIDE], reach: f64) -> u32 {
        vectorised(
            self.avx2(),
            #[inline(always)]
            || {
                let (series, own) = (self.series::<WIDE>(), self.own.as_chunks().0);
                let (s, speed) = (Lanes(own[LENGTH]), Recurrence::FLOWS + coordinate);
                let term = |k: usize| series.term(speed, k - 1) * Lanes(own[UNIT]) * RECIPROCALS[k];
                let [fall, rise] = sweep(term, self.precision.order + 1, s);
                let offset = Lanes(self.cells.get().as_chunks().0[1 + coordinate]) - Lanes(centres);
                bits(
                    (fall - offset)
                        .larger(rise + offset)
                        .larger(offset.abs())
                        .exceeds(Lanes::splat(reach)),
                )
            },
        )
    }

    #[inline(always)]
    fn series<const W: usize>(&self) -> Series<'_, W> {
        Series::of(
            &self.regime,
            self.precision.order,
            &self.cells.get().as_chunks().0[self.regime.recurrence.fixed..],
        )
    }

    #[inline(always)]
    fn expand<const W: usize>(&mut self) {
        let (recurrence, order) = (&self.regime.recurrence, self.precision.order);
        let cells = self.cells.get_mut().as_chunks_mut::<W>().0;
        cells[recurrence.unit] = self.own.as_chunks().0[UNIT];
        recurrence.begin(cells, std::mem::take(&mut self.is_stale));
        #[cfg(target_arch = "x86_64")]
        if self.precision.is_native
            && let Some(kernel) =
                self.regime.kernels[W / WIDE].get_or_init(|| Kernel::new(recurrence, W))
        {
            return kernel.run(cells.as_flattened_mut(), order);
        }
        recurrence.interpret(cells, order);
    }

    #[inline(always)]
    fn propose_lanes<const W: usize>(&mut self) -> u32 {
        self.expand::<W>();
        let (regime, zero, floors) = (&*self.regime, Lanes::splat(0.0), self.floors());
        let cells = self.cells.get().as_chunks::<W>().0;
        let series = Series::of(regime, self.precision.order, &cells[regime.recurrence.fixed..]);
        let (own, floors) = self.own.as_chunks_mut::<W>().0.split_at_mut(floors);
        let (floors, peaks) = floors.split_at_mut(regime.watches.len());

        let (mut reach, least) = (series.reach(&self.precision), Lanes::splat(LEAST_REACH));
        for (&(column, band), peak) in regime.bands.iter().zip(peaks) {
            *peak = series.term(column, 0).abs().larger(Lanes(*peak)).0;
            let [down, up] = band.room(series.term(column, 0), Lanes(*peak));
            loop {
                let [fall, rise] = sweep(|k| series.term(column, k), series.order, reach);
                let shorter = (fall - down).larger(rise - up).at_most(zero, reach, reach * 0.7);
                let shorter = least.at_most(reach, shorter, reach);
                if shorter.0 == reach.0 {
                    break;
                }
                reach = shorter;
            }
        }
        let (t, unit) = (Lanes(cells[0]), Lanes(own[UNIT]));
        let length = (t + unit * least.at_most(reach, reach, zero) - t) / unit;
        (own[LENGTH], own[REACH]) = (length.0, reach.0);

        let mut of_note = !bits((length * unit).abs().exceeds(t.abs() * SHORTEST));
        for (watch, floor) in regime.watches.iter().zip(floors) {
            let side = match watch.kind {
                Kind::Side => Lanes(cells[regime.layout.place(Variable::Branch(watch.surface))]),
                _ => Lanes::splat(1.0),
            };
            let room = side * series.term(watch.column, 0);
            *floor = room.at_most(zero, Lanes(*floor), Lanes::splat(watch.usual_floor())).0;
            let [fall, _] = sweep(|k| side * series.term(watch.column, k), series.order, length);
            of_note |= bits(fall.larger(zero).exceeds(room.larger(Lanes(*floor))))
                | !bits(side.abs().larger(Lanes(*floor)).exceeds(zero));
        }
        of_note & ((1 << W) - 1)
    }

    #[inline(always)]
    fn advance_lanes<const W: usize>(&mut self) {
        let (inputs, rows) =
            self.cells.get_mut().as_chunks_mut::<W>().0.split_at_mut(self.regime.recurrence.fixed);
        let own = self.own.as_chunks_mut::<W>().0;
        let (unit, length) = (Lanes(own[UNIT]), Lanes(own[LENGTH]));
        Series::of(&self.regime, self.precision.order, rows).changes(
            unit,
            length,
            |index, change| {
                // Kahan's compensated sum.
                let (before, change) =
                    (Lanes(inputs[1 + index]), change + Lanes(own[CARRIES + index]));
                let after = before + change;
                (inputs[1 + index], own[CARRIES + index]) =
                    (after.0, (change - (after - before)).0);
            },
        );
        inputs[0] = (Lanes(inputs[0]) + unit * length).0;
        (own[UNIT], own[LENGTH]) = ((unit * Lanes(own[REACH])).power_of_two().0, [0.0; W]);
    }

    #[inline(always)]
    fn interpolate_lanes<const W: usize>(&self, s: f64, values: &mut [f64]) {
        let (inputs, own) = (self.cells.get().as_chunks::<W>().0, self.own.as_chunks::<W>().0);
        let values = values.as_chunks_mut::<W>().0;
        if s == 0.0 {
            return values.copy_from_slice(&inputs[1..=values.len()]);
        }
        self.series().changes(Lanes(own[UNIT]), Lanes::splat(s), |index, change| {
            values[index] = (Lanes(inputs[1 + index]) + (change + Lanes(own[CARRIES + index]))).0;
        });
    }
}

/// A step shorter than this share of the time is too short for the time to resolve.
pub const SHORTEST: f64 = 1.0 / (1_u64 << 50) as f64;

#[inline(always)]
fn bits<const W: usize>(lanes: [bool; W]) -> u32 {
    (0..W).fold(0, |bits, lane| bits | u32::from(lanes[lane]) << lane)
}

impl Watch {
    pub fn usual_floor(&self) -> f64 {
        if self.kind == Kind::Gap { 0.0 } else { f64::NEG_INFINITY }
    }
}
