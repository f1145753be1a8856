//! Springs in words.

use core::fmt::{self, Debug, Display, Formatter};

use super::{Regime, Spring, Tuning, Value};

impl Display for Regime {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Undamped => "undamped",
            Self::Underdamped => "underdamped",
            Self::Critical => "critical",
            Self::Overdamped => "overdamped",
        })
    }
}

impl Display for Tuning {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{:.3} Hz, damping ratio {:.3}", self.frequency(), self.damping_ratio())
    }
}

/// `{}` gives one line, and `{:#}` a line for each quantity.
impl<V: Value> Display for Spring<V> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (position, target, tuning) = (self.position(), self.target(), self.tuning);
        if !f.alternate() {
            return write!(f, "spring at {position:.3?}, target {target:.3?} ({tuning})");
        }
        let lines: [(&str, &dyn Debug); 15] = [
            ("position", &position),
            ("velocity", &self.velocity()),
            ("acceleration", &self.acceleration()),
            ("target", &target),
            ("force", &self.force()),
            ("mass", &tuning.mass()),
            ("damping", &tuning.damping()),
            ("stiffness", &tuning.stiffness()),
            ("frequency", &self.frequency()),
            ("damped frequency", &self.damped_frequency()),
            ("damping ratio", &self.damping_ratio()),
            ("regime", &format_args!("{}", self.regime())),
            ("elapsed", &self.elapsed()),
            ("at rest", &self.is_at_rest()),
            ("paused", &self.is_paused),
        ];
        for (name, value) in lines {
            writeln!(f, "{name:<17}{value:?}")?;
        }
        match self.rest_position() {
            Some(rest) => write!(f, "rest position    {rest:?}"),
            None => write!(f, "rest position    none"),
        }
    }
}

impl<V: Value> Debug for Spring<V> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.debug_struct("Spring")
            .field("position", &self.position())
            .field("velocity", &self.velocity())
            .field("target", &self.target())
            .field("force", &self.force())
            .field("tuning", &self.tuning)
            .field("elapsed", &self.elapsed)
            .finish_non_exhaustive()
    }
}
