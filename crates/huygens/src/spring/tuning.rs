//! A spring's character, in each of the vocabularies that people use for it.

use core::f64::consts::{LN_2, PI, TAU};

use super::oscillator::Oscillator;
use crate::error::{Error, non_negative, positive, require};
use crate::math;

/// A mass, a damping and a stiffness, known to be valid.
///
/// Every constructor has matching getters, so any vocabulary converts to any other. Those that
/// don't name a mass use 1. Below, ω = √(k/m) and ζ = c/2√(km).
///
/// ```
/// let swift_ui = huygens::Tuning::from_duration(0.5, 0.3)?;
/// assert!((swift_ui.stiffness() - 157.9).abs() < 0.1);
/// assert!((swift_ui.damping_ratio() - 0.7).abs() < 1e-15);
/// # Ok::<(), huygens::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tuning {
    mass: f64,
    damping: f64,
    stiffness: f64,
}

crate::snapshot::fields!([] Tuning { mass, damping, stiffness });

/// How a spring returns to rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Regime {
    /// No damping: it never does.
    Undamped,
    /// It rings on the way.
    Underdamped,
    /// As fast as it can without ringing.
    Critical,
    /// It creeps.
    Overdamped,
}

impl Default for Tuning {
    /// [`Tuning::SMOOTH`].
    fn default() -> Self {
        Self::SMOOTH
    }
}

impl Tuning {
    /// 2 Hz, critically damped: no overshoot.
    pub const SMOOTH: Self = Self::preset(2.0, 1.0);
    /// 4 Hz at a damping ratio of 0.8: quick, and 1.5 % over.
    pub const SNAPPY: Self = Self::preset(4.0, 0.8);
    /// 2.5 Hz at a damping ratio of 0.5: one clear bounce, 16 % over.
    pub const BOUNCY: Self = Self::preset(2.5, 0.5);
    /// 3 Hz at a damping ratio of 0.15: jelly.
    pub const WOBBLY: Self = Self::preset(3.0, 0.15);
    /// 0.75 Hz, critically damped: a lazy camera.
    pub const GENTLE: Self = Self::preset(0.75, 1.0);

    /// The fraction of a move within which a tuning counts as settled.
    pub(super) const SETTLED: f64 = 0.001;

    const fn preset(frequency: f64, damping_ratio: f64) -> Self {
        Self::unit_mass(TAU * frequency, damping_ratio)
    }

    const fn unit_mass(omega: f64, damping_ratio: f64) -> Self {
        Self { mass: 1.0, damping: 2.0 * damping_ratio * omega, stiffness: omega * omega }
    }

    /// From m, c and k as they stand. Damping and stiffness may be zero.
    #[cfg_attr(target_family = "wasm", inline(never))]
    pub fn physical(mass: f64, damping: f64, stiffness: f64) -> Result<Self, Error> {
        let mass = positive("mass", mass)?;
        let damping = non_negative("damping", damping)?;
        let stiffness = non_negative("stiffness", stiffness)?;
        require(damping / mass <= 1e100, "damping", "must be at most 1e100 times the mass")?;
        require(stiffness / mass <= 1e200, "stiffness", "must be at most 1e200 times the mass")?;
        Ok(Self { mass, damping, stiffness })
    }

    /// From the undamped frequency in hertz and ζ, as in Box2D.
    pub fn from_frequency(frequency: f64, damping_ratio: f64) -> Result<Self, Error> {
        Self::from_omega("frequency", TAU * non_negative("frequency", frequency)?, damping_ratio)
    }

    /// From the undamped period and a bounce above −1 and at most 1, as in SwiftUI and Flutter.
    pub fn from_duration(duration: f64, bounce: f64) -> Result<Self, Error> {
        require(bounce > -1.0 && bounce <= 1.0, "bounce", "must be above −1 and at most 1")?;
        let damping_ratio = if bounce < 0.0 { 1.0 / (1.0 + bounce) } else { 1.0 - bounce };
        Self::from_omega("duration", TAU / positive("duration", duration)?, damping_ratio)
    }

    /// Critically damped with ω = 2/`smooth_time`, as in Unity's `SmoothDamp`.
    pub fn from_smooth_time(smooth_time: f64) -> Result<Self, Error> {
        Self::from_omega("smooth_time", 2.0 / positive("smooth_time", smooth_time)?, 1.0)
    }

    /// With ζω = 2·ln 2/`half_life`, as in Daniel Holden's Spring-It-On.
    pub fn from_half_life(half_life: f64, damping_ratio: f64) -> Result<Self, Error> {
        let decay = 2.0 * LN_2 / positive("half_life", half_life)?;
        let omega = decay / positive("damping_ratio", damping_ratio)?;
        Self::from_omega("half_life", omega, damping_ratio)
    }

    /// The tuning whose moves overshoot by this fraction, and stay within 0.001 of their size
    /// from `settle_time` on.
    pub fn from_settle_time(settle_time: f64, overshoot: f64) -> Result<Self, Error> {
        require((0.0..1.0).contains(&overshoot), "overshoot", "must be at least 0 and below 1")?;
        let decrement = -libm::log(overshoot);
        let ratio = if overshoot > 0.0 {
            decrement / math::sqrt(PI * PI + decrement * decrement)
        } else {
            1.0
        };
        // When a peak just touches the band, as it does for overshoots of 0.1 and 0.001, rounding
        // decides whether it counts. A trace more damping puts it inside.
        let ratio = (ratio * (1.0 + 1e-13)).min(1.0);
        let at_unit_omega = Self::unit_mass(1.0, ratio).settle_time();
        let omega = at_unit_omega / positive("settle_time", settle_time)?;
        Self::from_omega("settle_time", omega, ratio)
    }

    #[cfg_attr(target_family = "wasm", inline(never))]
    fn from_omega(name: &'static str, omega: f64, damping_ratio: f64) -> Result<Self, Error> {
        let tuning = Self::unit_mass(omega, non_negative("damping_ratio", damping_ratio)?);
        Self::physical(1.0, tuning.damping, tuning.stiffness)
            .map_err(|_| Error::invalid(name, "must give rates below 1e100 a second"))
    }

    /// The same motion with another mass, which changes only how much a force moves it.
    pub fn with_mass(self, mass: f64) -> Result<Self, Error> {
        let scale = positive("mass", mass)? / self.mass;
        Self::physical(mass, self.damping * scale, self.stiffness * scale)
    }

    /// The same mass and stiffness, critically damped.
    #[must_use]
    pub fn critically_damped(self) -> Self {
        Self { damping: (2.0 * self.omega() * self.mass).min(f64::MAX), ..self }
    }

    /// m, in kilograms.
    pub fn mass(self) -> f64 {
        self.mass
    }

    /// c, in N·s/m.
    pub fn damping(self) -> f64 {
        self.damping
    }

    /// k, in N/m.
    pub fn stiffness(self) -> f64 {
        self.stiffness
    }

    /// The natural frequency, in hertz: how fast it would ring with no damping.
    pub fn frequency(self) -> f64 {
        self.omega() / TAU
    }

    /// How fast it does ring, in hertz; zero if it doesn't.
    pub fn damped_frequency(self) -> f64 {
        match self.regime() {
            Regime::Critical | Regime::Overdamped => 0.0,
            _ => math::sqrt(self.oscillator().discriminant().max(0.0)) / TAU,
        }
    }

    /// ζ: 0 with no damping, 1 at critical damping, and infinite with damping alone.
    pub fn damping_ratio(self) -> f64 {
        let decay = self.oscillator().decay;
        if decay == 0.0 { 0.0 } else { decay / self.omega() }
    }

    /// How it returns to rest. A ratio within rounding of 1 is critical.
    pub fn regime(self) -> Regime {
        match self.damping_ratio() {
            0.0 => Regime::Undamped,
            ratio if (ratio - 1.0).abs() <= 4.0 * f64::EPSILON => Regime::Critical,
            ..1.0 => Regime::Underdamped,
            _ => Regime::Overdamped,
        }
    }

    /// The undamped period, in seconds.
    pub fn duration(self) -> f64 {
        TAU / self.omega()
    }

    /// 1 − ζ, or 1/ζ − 1 when overdamped.
    pub fn bounce(self) -> f64 {
        let ratio = self.damping_ratio();
        if ratio > 1.0 { 1.0 / ratio - 1.0 } else { 1.0 - ratio }
    }

    /// 2/ω, in seconds. It describes the whole tuning only at critical damping.
    pub fn smooth_time(self) -> f64 {
        2.0 / self.omega()
    }

    /// 2·ln 2/ζω, in seconds.
    pub fn half_life(self) -> f64 {
        2.0 * LN_2 / self.oscillator().decay
    }

    /// How far a move from rest goes past its target, as a fraction of the move.
    pub fn overshoot(self) -> f64 {
        self.oscillator().overshoot([1.0, 0.0])
    }

    /// The seconds until a move from rest stays within 0.001 of its size; infinite if it never
    /// does.
    pub fn settle_time(self) -> f64 {
        let oscillator = self.oscillator();
        let time = oscillator.settle_time([1.0, 0.0], Self::SETTLED);
        time.filter(|_| oscillator.omega_squared > 0.0).unwrap_or(f64::INFINITY)
    }

    pub(super) fn oscillator(self) -> Oscillator {
        Oscillator::new(self.mass, self.damping, self.stiffness)
    }

    fn omega(self) -> f64 {
        math::sqrt(self.stiffness / self.mass)
    }
}
