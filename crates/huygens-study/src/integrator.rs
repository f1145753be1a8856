//! Integration methods by name.

use huygens::integrate::Method;

use crate::Error;
use crate::text::unknown;

/// A method by its name, with its step or its tolerance.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Integrator {
    name: &'static str,
    /// The step of a fixed method, or the tolerance of the others.
    fineness: f64,
}

impl Default for Integrator {
    fn default() -> Self {
        Self { name: "auto", fineness: 1e-12 }
    }
}

impl Integrator {
    /// Every method. `auto` is the closed form where there is one, and `adaptive` elsewhere.
    pub const NAMES: &[&str] =
        &["auto", "adaptive", "rk4", "verlet", "semi-implicit-euler", "euler"];

    /// The named method. Those with a fixed step take `step`, 1/240 s by default. The others take
    /// `tolerance`, 1e-12 by default.
    pub fn new(name: &str, step: Option<f64>, tolerance: Option<f64>) -> Result<Self, Error> {
        let known = Self::NAMES.iter().find(|known| **known == name);
        let name = *known.ok_or_else(|| unknown("method", name, Self::NAMES.iter().copied()))?;
        let is_fixed = Self { name, ..Self::default() }.step().is_some();
        let fineness = match (is_fixed, step, tolerance) {
            (true, step, None) => step.unwrap_or(1.0 / 240.0),
            (false, None, tolerance) => tolerance.unwrap_or(Self::default().fineness),
            (true, _, Some(_)) => {
                return Err(Error::input(format!("the method {name} has no tolerance"))
                    .with_help("give it a step, or use the adaptive method"));
            }
            (false, Some(_), _) => {
                return Err(Error::input(format!("the method {name} chooses its own steps"))
                    .with_help("give it a tolerance, or use a fixed-step method such as rk4"));
            }
        };
        let integrator = Self { name, fineness };
        integrator.method().map(|_| integrator)
    }

    /// The method's name.
    pub fn name(self) -> &'static str {
        self.name
    }

    /// The step, if the method has a fixed one.
    pub fn step(self) -> Option<f64> {
        self.tolerance().is_none().then_some(self.fineness)
    }

    /// The tolerance, if the method chooses its own steps.
    pub fn tolerance(self) -> Option<f64> {
        matches!(self.name, "auto" | "adaptive").then_some(self.fineness)
    }

    pub(crate) fn is_auto(self) -> bool {
        self.name == "auto"
    }

    pub(crate) fn method(self) -> Result<Method, Error> {
        let make = match self.name {
            "rk4" => Method::rk4,
            "verlet" => Method::verlet,
            "semi-implicit-euler" => Method::semi_implicit_euler,
            "euler" => Method::euler,
            _ => Method::adaptive,
        };
        Ok(make(self.fineness)?)
    }
}
