//! Where a motion's energy has come from, and where it has gone.

use crate::model::{Motion, Path};

#[derive(Clone, Copy)]
pub struct Ledger {
    /// The energy that it would have if it were left alone, with no friction.
    budget: f64,
    /// What friction and impacts have taken and a drive has given, as of the last entry.
    pub lost: f64,
    pub work: f64,
    /// The work that had been done when a drive was last known apart from friction.
    kept: f64,
    /// The time of that entry, and friction's power then.
    last: (f64, Option<f64>),
    /// What impacts had taken by then, since the motion was last changed.
    struck: f64,
}

impl Ledger {
    pub fn new(motion: &dyn Motion) -> Self {
        let last = (motion.time(), motion.friction());
        Self {
            budget: energy(motion),
            lost: 0.0,
            work: 0.0,
            kept: 0.0,
            last,
            struck: struck(motion),
        }
    }

    /// Leaves out the energy that a change of settings gives or takes.
    pub fn carry_over(&mut self, before: &dyn Motion, after: &dyn Motion) {
        self.enter(before);
        self.budget += energy(after) - energy(before);
        (self.last.1, self.struck) = (after.friction(), struck(after));
    }

    pub fn enter(&mut self, motion: &dyn Motion) {
        let (t, power) = (motion.time(), motion.friction());
        let (before, was) = std::mem::replace(&mut self.last, (t, power));
        let gain = energy(motion) - self.budget;
        let blows = struck(motion) - std::mem::replace(&mut self.struck, struck(motion));
        match power.zip(was) {
            Some((power, was)) => self.lost += 0.5 * (power + was) * (t - before) + blows,
            // Only the balance is known, so that is entered on one side or the other.
            None => self.lost = (self.kept - gain).clamp(0.0, f64::INFINITY),
        }
        self.work = gain + self.lost;
        self.kept = if power.is_some() { self.work } else { self.kept };
    }
}

fn struck(motion: &dyn Motion) -> f64 {
    motion.path().map_or(0.0, Path::dissipated)
}

fn energy(motion: &dyn Motion) -> f64 {
    motion.energies().map_or(f64::NAN, |[kinetic, potential]| kinetic + potential)
}
