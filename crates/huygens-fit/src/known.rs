//! A period gives a pendulum's gravity over its length, so one of them must be known.

use super::{Figure, Request};

#[derive(Clone, Copy)]
pub enum Known {
    Length(f64),
    Gravity(f64),
}

impl Known {
    pub fn of(request: &Request) -> Self {
        request
            .length
            .map_or(Self::Gravity(request.gravity.unwrap_or(huygens::GRAVITY)), Self::Length)
    }

    pub fn length_and_gravity(self, omega_squared: f64) -> [f64; 2] {
        match self {
            Self::Length(length) => [length, length * omega_squared],
            Self::Gravity(gravity) => [gravity / omega_squared, gravity],
        }
    }

    /// The one that is found, with the `relative` error that ω² has, and then the one that is
    /// known.
    pub fn figures(self, omega_squared: f64, relative: Option<f64>) -> [Figure; 2] {
        let [length, gravity] = self.length_and_gravity(omega_squared);
        let mut figures = [
            Figure::new("length", length, None, "m"),
            Figure::new("gravity", gravity, None, "m/s²"),
        ];
        if matches!(self, Self::Length(_)) {
            figures.reverse();
        }
        figures[0].error = relative.map(|share| share * figures[0].value);
        figures
    }
}
