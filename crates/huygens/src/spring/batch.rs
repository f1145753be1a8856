//! Many springs, stepped as fast as their memory can be read.

use alloc::vec::Vec;

use super::Tuning;
use super::sweep::{PADDING, SERIES_REACH, advance, weigh};
use crate::error::{Error, Outcome, non_negative, require};
use crate::math::Real;
use crate::snapshot;

/// Many scalar springs, each with its own tuning. For vectors, push a spring for each axis.
///
/// Stepping allocates nothing, and is quickest while `dt` stays the same. To be that quick, a
/// batch computes in `T` itself, takes values up to 1e18, needs some stiffness, and has no forces or limits.
///
/// ```
/// use huygens::{SpringBatch, Tuning};
///
/// let mut grass = SpringBatch::<f32>::new();
/// for _ in 0..10_000 {
///     grass.push(Tuning::WOBBLY, 0.0)?;
/// }
/// grass.add_velocity(42, 3.0);
/// grass.step(1.0 / 60.0);
/// assert!(grass.positions()[42] > 0.0);
/// # Ok::<(), huygens::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct SpringBatch<T: Real = f32> {
    tunings: Vec<Tuning>,
    positions: Vec<T>,
    targets: Vec<T>,
    /// What is stepped, so that no spring stalls short of a distant target.
    offsets: Vec<T>,
    velocities: Vec<T>,
    /// Each spring's c/m and k/m, and a bound on every c/m and ω.
    rates: [Vec<T>; 2],
    quickest: f64,
    /// Each spring's transition over `dt`, which is 0 when they are out of date.
    weights: [Vec<T>; 4],
    dt: f64,
    rest_tolerance: T,
}

snapshot::fields!([T: Real] SpringBatch<T> { tunings, positions, targets, offsets, velocities, rest_tolerance; rates: Default::default(), quickest: 0.0, weights: Default::default(), dt: 0.0 });

impl<T: Real> Default for SpringBatch<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: Real> SpringBatch<T> {
    /// An empty batch.
    pub fn new() -> Self {
        Self {
            tunings: Vec::new(),
            positions: Vec::new(),
            targets: Vec::new(),
            offsets: Vec::new(),
            velocities: Vec::new(),
            rates: Default::default(),
            quickest: 0.0,
            weights: Default::default(),
            dt: 0.0,
            rest_tolerance: T::narrow(T::REST_TOLERANCE),
        }
    }

    /// Adds a spring at rest at `position`, and returns its index.
    pub fn push(&mut self, tuning: Tuning, position: T) -> Result<usize, Error> {
        let (position, zero) = (bounded("position", position)?, T::default());
        let (tuning, values) =
            (suitable(tuning)?, [position, position].into_iter().chain([zero; 8]));
        let index = self.len();
        for (column, value) in self.columns().into_iter().zip(values) {
            // The padding is springs at rest, which stay so.
            column.resize((index + 1).next_multiple_of(PADDING), zero);
            column[index] = value;
        }
        self.tunings.push(tuning);
        self.retune(index);
        Ok(index)
    }

    /// Removes a spring, giving its index to the last one.
    pub fn swap_remove(&mut self, index: usize) -> Outcome {
        self.change(index, |batch| {
            let last = batch.len() - 1;
            for column in batch.columns() {
                column.swap(index, last);
                column[last] = T::default();
                column.truncate(last.next_multiple_of(PADDING));
            }
            batch.tunings.swap_remove(index);
            Ok(())
        })
    }

    /// How many springs there are.
    pub fn len(&self) -> usize {
        self.tunings.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.tunings.is_empty()
    }

    /// Where each spring is.
    pub fn positions(&self) -> &[T] {
        &self.positions[..self.len()]
    }

    /// How fast each spring moves.
    pub fn velocities(&self) -> &[T] {
        &self.velocities[..self.len()]
    }

    /// Where each spring pulls.
    pub fn targets(&self) -> &[T] {
        &self.targets[..self.len()]
    }

    /// Whether every spring is still, at its target.
    pub fn is_at_rest(&self) -> bool {
        self.offsets.iter().chain(&self.velocities).all(|&value| value == T::default())
    }

    /// Moves every spring on by `dt` seconds.
    pub fn step(&mut self, dt: T) -> Outcome {
        Outcome::of(|| {
            let dt = non_negative("dt", dt)?;
            require(dt <= 1e9, "dt", "must be at most 1e9 seconds for a batch")?;
            if dt > 0.0 {
                self.prepare(dt);
                let state = [&mut self.positions, &mut self.offsets, &mut self.velocities];
                let [positions, offsets, velocities] = state.map(Vec::as_mut_slice);
                let weights = self.weights.each_ref().map(Vec::as_slice);
                advance(
                    positions,
                    offsets,
                    velocities,
                    &self.targets,
                    weights,
                    self.rest_tolerance,
                );
            }
            Ok(())
        })
    }

    /// Sets where one spring pulls.
    pub fn set_target(&mut self, index: usize, target: T) -> Outcome {
        self.change(index, |batch| bounded("target", target).map(|at| batch.retarget(index, at)))
    }

    /// Sets every target.
    pub fn set_targets(&mut self, targets: &[T]) -> Outcome {
        Outcome::of(|| {
            require(targets.len() == self.len(), "targets", "must have one value a spring")?;
            targets.iter().try_for_each(|&target| bounded("targets", target).map(drop))?;
            targets.iter().enumerate().for_each(|(index, &target)| self.retarget(index, target));
            Ok(())
        })
    }

    /// Moves one spring, keeping its velocity.
    pub fn set_position(&mut self, index: usize, position: T) -> Outcome {
        self.change(index, |batch| {
            batch.positions[index] = bounded("position", position)?;
            batch.offsets[index] = position - batch.targets[index];
            Ok(())
        })
    }

    /// Sets one spring's velocity.
    pub fn set_velocity(&mut self, index: usize, velocity: T) -> Outcome {
        self.change(index, |batch| {
            bounded("velocity", velocity).map(|velocity| batch.velocities[index] = velocity)
        })
    }

    /// Adds to one spring's velocity.
    pub fn add_velocity(&mut self, index: usize, velocity: T) -> Outcome {
        self.set_velocity(index, self.velocities.get(index).map_or(velocity, |&now| now + velocity))
    }

    /// Sets one spring's tuning, whose frequency must be above 0 and below 1e8 Hz.
    pub fn set_tuning(&mut self, index: usize, tuning: Tuning) -> Outcome {
        self.change(index, |batch| {
            batch.tunings[index] = suitable(tuning)?;
            batch.retune(index);
            Ok(())
        })
    }

    /// Has a spring snap to its target once it is within `tolerance` of it, and slower than
    /// `tolerance` a second.
    pub fn set_rest_tolerance(&mut self, tolerance: T) -> Result<(), Error> {
        // The floor keeps offsets out of the subnormal numbers, which are slow.
        self.rest_tolerance = T::narrow(non_negative("rest_tolerance", tolerance)?.max(1e-25));
        Ok(())
    }

    snapshot::methods!([b'B', size_of::<T>() as u8], |old, mut new| {
        let length = new.len().next_multiple_of(PADDING);
        new.weights
            .iter_mut()
            .chain(&mut new.rates)
            .for_each(|column| column.resize(length, T::default()));
        (0..new.len()).for_each(|index| new.retune(index));
        new.columns().iter().all(|column| column.len() == length) && snapshot::replace(old, new)
    });

    fn columns(&mut self) -> [&mut Vec<T>; 10] {
        let [drag, spring] = &mut self.rates;
        let [a, b, c, d] = &mut self.weights;
        [
            &mut self.positions,
            &mut self.targets,
            &mut self.offsets,
            &mut self.velocities,
            drag,
            spring,
            a,
            b,
            c,
            d,
        ]
    }

    fn change(
        &mut self,
        index: usize,
        how: impl FnOnce(&mut Self) -> Result<(), Error>,
    ) -> Outcome {
        let exists = require(index < self.len(), "index", "must be less than the batch's length");
        Outcome::of(|| exists.and_then(|()| how(self)))
    }

    fn retarget(&mut self, index: usize, target: T) {
        // Of the offset and the position, the smaller has the finer digits.
        let (offset, position) = (self.offsets[index], self.positions[index]);
        self.offsets[index] =
            if offset.magnitude() <= position.magnitude() || target == self.targets[index] {
                offset + (self.targets[index] - target)
            } else {
                position - target
            };
        self.targets[index] = target;
    }

    fn prepare(&mut self, dt: f64) {
        if core::mem::replace(&mut self.dt, dt) == dt {
            return;
        }
        let [a, b, c, d] = &mut self.weights;
        weigh(a, b, c, d, self.rates.each_ref().map(Vec::as_slice), dt);
        if self.quickest * dt <= SERIES_REACH {
            return;
        }
        // A spring that is too quick for the series takes the closed form.
        let mut last = None;
        for (index, &tuning) in
            self.tunings.iter().enumerate().filter(|it| quickness(*it.1) * dt > SERIES_REACH)
        {
            let kept = last.filter(|&(other, _)| other == tuning);
            let (_, step) =
                *last.insert(kept.unwrap_or_else(|| (tuning, tuning.oscillator().transition(dt))));
            let weights = [step.response, step.offset_lost, step.pull, step.velocity_lost];
            self.weights
                .iter_mut()
                .zip(weights)
                .for_each(|(column, it)| column[index] = T::narrow(it));
        }
    }

    fn retune(&mut self, index: usize) {
        let (tuning, oscillator) = (self.tunings[index], self.tunings[index].oscillator());
        self.rates[0][index] = T::narrow(2.0 * oscillator.decay);
        self.rates[1][index] = T::narrow(oscillator.omega_squared);
        (self.quickest, self.dt) = (self.quickest.max(quickness(tuning)), 0.0);
    }
}

/// The larger of c/m and ω.
fn quickness(tuning: Tuning) -> f64 {
    let oscillator = tuning.oscillator();
    (2.0 * oscillator.decay).max(crate::math::sqrt(oscillator.omega_squared))
}

fn bounded<T: Real>(name: &'static str, value: T) -> Result<T, Error> {
    require(value.magnitude() <= T::narrow(1e18), name, "must be finite, and at most 1e18")
        .map(|()| value)
}

/// With no stiffness it would never rest at its target; with too much, outgrow `f32`.
fn suitable(tuning: Tuning) -> Result<Tuning, Error> {
    let is_valid = tuning.stiffness() > 0.0 && tuning.frequency() < 1e8;
    require(is_valid, "tuning", "must be above 0 and below 1e8 Hz in a batch").map(|()| tuning)
}
