//! The largest Lyapunov exponent on SIMD lanes.

use fearless_simd::{Simd, dispatch, f64x4};
use huygens::integrate::Number;
use huygens::internal::dop853::FIRST_STEP;

use super::Map;
use super::driver::{Cells, End, Kernel, drive};
use crate::Error;
use crate::chaos::tangents::{Stride, Tally, frame};
use crate::dual::Dual;
use crate::lanes::Lanes;
use crate::motion::{Pace, diverged};
use crate::settings::Settings;
use crate::smooth::{Moment, Smooth};

const LANES: usize = 4;

type Four<V> = Lanes<V, f64x4<V>>;

pub fn fill<S: Smooth<D>, const D: usize>(map: &Map, cells: Cells) -> Result<(), Error> {
    dispatch!(map.level, simd => drive(&mut Exponent::<_, S, D>::new(simd, map), map, cells))
}

struct Exponent<V: Simd, S: Smooth<D>, const D: usize> {
    duration: f64,
    tolerance: f64,
    settings: Settings<Dual<Four<V>, 1>>,
    equation: S::Equation<Dual<Four<V>, 1>>,
    /// The time, the next step and the motion's size.
    clock: [Four<V>; 3],
    state: [Dual<Four<V>, 1>; D],
    books: [(Pace, Tally<1>); LANES],
}

impl<V: Simd, S: Smooth<D>, const D: usize> Exponent<V, S, D> {
    #[inline(always)]
    fn new(simd: V, map: &Map) -> Self {
        let (zero, duration) = (Four::splat(simd, 0.0), map.scene.duration());
        let settings = map.scene.settings.map(|value| Dual::fixed(zero.constant(value)));
        Self {
            duration,
            tolerance: map.tolerance,
            settings,
            equation: S::equation(&settings),
            clock: [zero; 3],
            state: [Dual::fixed(zero); D],
            books: [(Pace::for_run(duration), Tally::EMPTY); LANES],
        }
    }
}

impl<V: Simd, S: Smooth<D>, const D: usize> Kernel<S, D> for Exponent<V, S, D> {
    const LANES: usize = LANES;

    #[inline(always)]
    fn load(&mut self, lane: usize, start: &Moment<S, D>) {
        for (lanes, value) in self.settings.values.iter_mut().zip(start.settings.values) {
            lanes.value[lane] = value;
        }
        self.equation = S::equation(&self.settings);
        for (lanes, part) in self.state.iter_mut().zip(frame::<1, D>(start.state)) {
            (lanes.value[lane], lanes.tangents[0][lane]) = (part.value, part.tangents[0]);
        }
        for (lanes, value) in self.clock.iter_mut().zip([0.0, FIRST_STEP, 0.0]) {
            lanes[lane] = value;
        }
        self.books[lane] = (Pace::for_run(self.duration), Tally::EMPTY);
    }

    #[inline(always)]
    fn step(&mut self, moments: &mut [Option<Moment<S, D>>], ends: &mut Vec<(usize, End<D>)>) {
        let stride =
            Stride::attempt(&self.equation, self.clock, self.state, self.tolerance, self.duration);
        let [t, h, size] = &mut self.clock;
        *h = stride.next_step;
        for lane in 0..LANES {
            if moments[lane].is_none() || !stride.is_accepted(|lanes| lanes[lane]) {
                continue;
            }
            let (start, end, growth) = (t[lane], stride.end[lane], stride.growth[0][lane]);
            (t[lane], size[lane]) = (end, stride.size[lane]);
            for (part, new) in self.state.iter_mut().zip(&stride.state) {
                (part.value[lane], part.tangents[0][lane]) =
                    (new.value[lane], new.tangents[0][lane]);
            }
            let (pace, tally) = &mut self.books[lane];
            tally.add([start, end], [growth], self.duration);
            match pace.count(end, end - start) {
                _ if !growth.is_normal() => ends.push((lane, End::Failed(diverged(end)))),
                Err(error) => ends.push((lane, End::Failed(error))),
                Ok(()) if end >= self.duration => {
                    ends.push((lane, End::Measured(tally.exponents()[0])))
                }
                Ok(()) => {}
            }
        }
    }
}
