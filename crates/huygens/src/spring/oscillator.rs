//! The closed form of y″ + 2β·y′ + ω²·y = a, for constant a.
//!
//! Everything follows from the impulse response S(t), the motion from y = 0 at unit speed, and
//! its integral. The textbook's three cases each cancel somewhere: near critical damping, under
//! heavy damping, for short steps or as ω → 0. These forms do not.

use crate::math::{self, Number};

/// The two rates of a damped oscillator.
#[derive(Clone, Copy, Debug)]
pub struct Oscillator {
    /// β = c/2m.
    pub decay: f64,
    /// ω² = k/m.
    pub omega_squared: f64,
}

/// What a span of time does to any state.
#[derive(Clone, Copy, Debug, Default)]
pub struct Transition {
    /// S: the offset from a unit velocity, and the velocity from a unit push.
    pub response: f64,
    /// ∫S: the offset from a unit push.
    pub integral: f64,
    /// ω²∫S: the fraction of the offset that is lost.
    pub offset_lost: f64,
    /// ω²S: the velocity lost to a unit offset.
    pub pull: f64,
    /// 1 − S′: the fraction of the velocity that is lost.
    pub velocity_lost: f64,
}

impl Transition {
    /// The offset and velocity afterwards, with no push.
    ///
    /// Taking away what is lost keeps a short step's digits, where multiplying by what is kept
    /// would round the same way at every frame.
    #[inline(always)]
    pub fn apply<V>(&self, offset: V, velocity: V) -> (V, V)
    where
        V: Copy + core::ops::Add<Output = V> + core::ops::Sub<Output = V>,
        V: core::ops::Mul<f64, Output = V>,
    {
        (
            offset + (velocity * self.response - offset * self.offset_lost),
            velocity - (offset * self.pull + velocity * self.velocity_lost),
        )
    }
}

impl Oscillator {
    /// The rates of m·y″ + c·y′ + k·y = 0.
    pub fn new(mass: f64, damping: f64, stiffness: f64) -> Self {
        Self { decay: 0.5 * damping / mass, omega_squared: stiffness / mass }
    }

    /// ω² − β²: the square of the ringing frequency, negative when overdamped.
    pub fn discriminant(self) -> f64 {
        self.omega_squared - self.decay * self.decay
    }

    /// y″ in this state, under a push per unit mass.
    pub fn acceleration(self, [offset, velocity]: [f64; 2], push: f64) -> f64 {
        push - 2.0 * self.decay * velocity - self.omega_squared * offset
    }

    /// The offset and velocity `t` seconds after `state`, under a push per unit mass.
    pub fn after(self, [offset, velocity]: [f64; 2], push: f64, t: f64) -> [f64; 2] {
        let (step, [offset_kept, velocity_kept]) = self.solve(t);
        // No push adds nothing, even when its integral has overflowed.
        let pushed = if push == 0.0 { 0.0 } else { push * step.integral };
        [
            offset * offset_kept + velocity * step.response + pushed,
            velocity * velocity_kept - offset * step.pull + push * step.response,
        ]
    }

    /// As [`after`](Self::after), for a position and a target. A distant target costs no digits.
    pub fn toward(self, target: f64, [position, speed]: [f64; 2], push: f64, t: f64) -> [f64; 2] {
        let offset = position - target;
        let [from_target, velocity] = self.after([offset, speed], push, t);
        if from_target.abs() < 0.5 * offset.abs() {
            return [target + from_target, velocity];
        }
        let [moved, _] = self.after([0.0, speed], push - self.omega_squared * offset, t);
        [position + moved, velocity]
    }

    /// What `t` seconds do to any state.
    pub fn transition(self, t: f64) -> Transition {
        self.solve(t).0
    }

    /// The same, written in place, which spares a spring a copy whenever its step changes.
    #[inline(always)]
    pub fn write_transition(self, t: f64, transition: &mut Transition) {
        match self.solve_short(t) {
            Some(short) => *transition = short,
            None => *transition = self.solve_long(t).0,
        }
    }

    /// The transition, and the fractions of the offset and the velocity that are kept.
    fn solve(self, t: f64) -> (Transition, [f64; 2]) {
        match self.solve_short(t) {
            Some(step) => (step, [1.0 - step.offset_lost, 1.0 - step.velocity_lost]),
            None => self.solve_long(t),
        }
    }

    #[cfg_attr(target_family = "wasm", inline(never))]
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn solve_short(self, t: f64) -> Option<Transition> {
        let (drag, spring) = (2.0 * self.decay * t, self.omega_squared * t * t);
        // Each has enough terms that the first one left out is below 1e-17.
        let pairs = match (drag * drag).larger(spring) {
            ..=0.04 => 6,
            ..=0.13 => 7,
            ..=1.0 => 10,
            _ => return None,
        };
        let [response, integral] = series(drag, spring, pairs);
        Some(self.complete(response * t, integral * t * t, integral * spring))
    }

    #[inline(never)]
    fn solve_long(self, t: f64) -> (Transition, [f64; 2]) {
        let discriminant = self.discriminant();
        let root = math::sqrt(discriminant.abs());
        if discriminant > 0.0 {
            let envelope = libm::exp(-self.decay * t);
            let (sin, cos) = math::sin_cos((root * t).min(f64::MAX));
            let response = envelope * sin / root;
            let kept = [1.0, -1.0].map(|sign| envelope * cos + sign * self.decay * response);
            let lost = 1.0 - kept[0];
            return (self.complete(response, lost / self.omega_squared, lost), kept);
        }
        let fast = self.decay + root;
        // The textbook β − root cancels to zero under heavy damping; the roots' product does not.
        let slow = self.omega_squared / fast;
        let lingering = libm::exp(-slow * t);
        let response = lingering * integral_of_decay(2.0 * root, t);
        let integral = (integral_of_decay(slow, t) - response) / fast;
        let lost = -libm::expm1(-slow * t) - slow * response;
        let kept = [lingering + slow * response, libm::exp(-fast * t) - slow * response];
        (self.complete(response, integral, lost), kept)
    }

    #[inline(always)]
    fn complete(self, response: f64, integral: f64, offset_lost: f64) -> Transition {
        Transition {
            response,
            integral,
            offset_lost,
            pull: self.omega_squared * response,
            velocity_lost: offset_lost + 2.0 * self.decay * response,
        }
    }
}

/// ∫₀ᵗ e^(−rate·τ) dτ.
fn integral_of_decay(rate: f64, t: f64) -> f64 {
    if rate * t < 1e-20 { t } else { -libm::expm1(-rate * t) / rate }
}

/// 1/n!.
pub(super) const INVERSE_FACTORIAL: [f64; 22] = {
    let (mut table, mut factorial, mut n) = ([1.0; 22], 1.0, 1);
    while n < table.len() {
        factorial *= n as f64;
        table[n] = 1.0 / factorial;
        n += 1;
    }
    table
};

/// S/t and ∫S/t² by Taylor series, given 2βt and ω²t².
///
/// S's derivatives obey the equation itself. Applied twice, it gives the odd and the even ones
/// by one recurrence, so they go side by side through the vector unit.
#[inline(always)]
fn series(drag: f64, spring: f64, pairs: usize) -> [f64; 2] {
    let (trace, determinant) = (drag * drag - 2.0 * spring, spring * spring);
    let mut before = [1.0, -drag];
    let mut pair = [drag * drag - spring, -drag * trace];
    let (mut response, mut integral) = ([0.0; 2], [0.0; 2]);
    for index in 1..pairs {
        for side in 0..2 {
            let order = 2 * index + side + 1;
            response[side] += pair[side] * INVERSE_FACTORIAL[order];
            integral[side] += pair[side] * INVERSE_FACTORIAL[order + 1];
            (before[side], pair[side]) =
                (pair[side], trace * pair[side] - determinant * before[side]);
        }
    }
    [
        1.0 + (response[0] + response[1] - drag * INVERSE_FACTORIAL[2]),
        0.5 + (integral[0] + integral[1] - drag * INVERSE_FACTORIAL[3]),
    ]
}
