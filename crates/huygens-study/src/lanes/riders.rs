//! Taking the steps of many paths at once, for tools that read each path at times of its own.
//!
//! A path works its parameters into its tape, so each lane takes the numbers of its own tape. It
//! then takes the very steps that the path would, and can hand it back after any of them.

use std::collections::VecDeque;

use fearless_simd::{Level, Simd, dispatch};
use huygens::internal::dop853::{Driver, Step};
use huygens_model::Machine;

use super::Block;
use crate::model::{Pace, Path};
use crate::{Error, stop};

/// Something that reads a path at rising times.
pub trait Rider {
    fn path(&mut self) -> &mut Path;

    /// When it next reads its path; `None` if it has ended, or cannot say.
    fn next_time(&self) -> Option<f64>;

    /// Advances its path to that time, and reads it.
    fn visit(&mut self) -> Result<(), Error>;
}

/// Carries riders on for as long as lanes are quicker. They must then finish by themselves, and so
/// must one whose step fails, which meets the same error alone.
pub fn carry<R: Rider>(riders: &mut [R]) -> Result<(), Error> {
    // A page has narrow vectors, and minds the size of its download.
    if cfg!(target_family = "wasm") {
        return Ok(());
    }
    let mut groups: Vec<VecDeque<&mut dyn Rider>> = Vec::new();
    for rider in riders {
        if rider.next_time().is_none() || !rider.path().is_adaptive() {
            continue;
        }
        match groups.iter_mut().position(|group| group[0].path().is_like(rider.path())) {
            Some(index) => groups[index].push_back(rider),
            None => groups.push([rider as &mut dyn Rider].into()),
        }
    }
    groups.into_iter().try_for_each(carry_alike)
}

fn carry_alike(riders: VecDeque<&mut dyn Rider>) -> Result<(), Error> {
    dispatch!(Level::new(), simd => drive(simd, riders))
}

#[inline(always)]
fn drive<V: Simd>(simd: V, mut waiting: VecDeque<&mut dyn Rider>) -> Result<(), Error> {
    // A step of all the lanes costs about what this many steps do alone.
    const FEWEST: usize = 4;
    if waiting.len() < FEWEST {
        return Ok(());
    }
    let (zero, (tape, accuracy, _)) = (Block::splat(simd, 0.0), waiting[0].path().standing());
    let mut equation = Machine::new(tape, zero, &[]);
    let mut driver = Driver::new(zero, vec![zero; accuracy.motion], vec![zero; accuracy.motion]);
    let mut step = Step::new(&driver);
    let has_chart = waiting[0].path().now.settings.mechanics().has_chart();
    let mut lanes: Vec<Option<(&mut dyn Rider, Pace)>> =
        (0..Block::<V>::LANES).map(|_| None).collect();
    loop {
        stop::check()?;
        for lane in 0..lanes.len() {
            if lanes[lane].is_none()
                && let Some(rider) = waiting.pop_front()
            {
                let (tape, _, own) = rider.path().standing();
                for (register, number) in equation.numbers_of(tape) {
                    register[lane] = number;
                }
                for i in 0..accuracy.motion {
                    (driver.state[i][lane], driver.rate[i][lane]) = (own.state[i], own.rate[i]);
                }
                (driver.t[lane], driver.next_step[lane], driver.size[lane]) =
                    (own.t, own.next_step, own.size);
                let pace = rider.path().pace;
                // A path that has yet to step is read at its start.
                lanes[lane] = visit_until(rider, driver.t[lane])?.then_some((rider, pace));
            }
        }
        let busy = lanes.iter().flatten().count();
        if busy == 0 && waiting.is_empty() {
            return Ok(());
        }
        let is_over = busy < FEWEST && waiting.is_empty();

        let accepted = driver.attempt(&mut equation, &accuracy, f64::INFINITY, &mut step);
        // Zero, or NaN in a lane that has diverged.
        let mut fault = zero;
        for i in 0..accuracy.motion {
            fault = fault + driver.state[i] * 0.0 + driver.rate[i] * 0.0;
        }
        let mut dense = None;
        for (lane, slot) in lanes.iter_mut().enumerate() {
            let Some((rider, pace)) = slot.as_mut().filter(|_| accepted[lane] == 1.0) else {
                continue;
            };
            let end = step.end[lane];
            if fault[lane] != 0.0 || pace.count(end, end - step.start[lane]).is_err() {
                *slot = None;
            // A chart must see every step, to count its turns.
            } else if is_over || has_chart || rider.next_time().is_some_and(|t| t <= end) {
                let dense = match &dense {
                    Some(dense) => dense,
                    None => dense.insert(step.segment(&mut equation)),
                };
                let pick = |numbers: &[Block<V>]| numbers.iter().map(|it| it[lane]).collect();
                let own = Driver {
                    t: end,
                    state: pick(&driver.state),
                    rate: pick(&driver.rate),
                    next_step: driver.next_step[lane],
                    size: driver.size[lane],
                };
                rider.path().resume(dense.lane(|it| it[lane]), own, *pace);
                if !visit_until(*rider, end)? || is_over {
                    *slot = None;
                }
            }
        }
    }
}

/// Returns whether the rider wants to go further.
fn visit_until(rider: &mut dyn Rider, end: f64) -> Result<bool, Error> {
    while rider.next_time().is_some_and(|t| t <= end) {
        rider.visit()?;
    }
    Ok(rider.next_time().is_some())
}
