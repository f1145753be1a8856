//! Checking that a motion which should keep its energy does.

use huygens_model::Machine;
use huygens_model::text::brief;

use super::Settings;
use crate::Error;

#[derive(Clone)]
pub struct Audit {
    energies: Machine,
    /// The share of the energy in play by which the balance may change between two entries.
    slack: f64,
    /// V at the first entry, and the balance at the last.
    books: Option<[f64; 2]>,
    /// The most energy that has been in play.
    turnover: f64,
    /// A bound on the rounding error in the balance, which is worked out only if that seems broken.
    noise: f64,
    /// How many steps the motion had taken by the last entry.
    pub steps: u64,
}

impl Audit {
    pub fn new(settings: &Settings, tolerance: f64) -> Self {
        let energies = Machine::new(&settings.mechanics().tapes[1], settings.parameters());
        Self {
            energies,
            slack: 100.0 * tolerance.sqrt(),
            books: None,
            turnover: 0.0,
            noise: 0.0,
            steps: 0,
        }
    }

    /// Takes in a state, which impacts have `dissipated` so much energy to reach.
    pub fn enter(
        &mut self,
        settings: &Settings,
        t: f64,
        state: &[f64],
        dissipated: f64,
    ) -> Result<(), Error> {
        self.energies.run(t, state);
        let [kinetic, potential, conserved] = [0, 1, 2].map(|it| self.energies.output(it));
        let balance = conserved + dissipated;
        let [level, before] = self.books.unwrap_or([potential, balance]);
        self.books = Some([level, balance]);
        self.turnover = self.turnover.max(kinetic.abs() + (potential - level).abs() + dissipated);
        let excess = (balance - before).abs() - self.slack * self.turnover;
        if excess > self.noise {
            self.noise = 1e6
                * settings.mechanics().moving().energy_rounding(settings.parameters(), t, state);
        }
        if excess > self.noise {
            let cause = format!(
                "by t = {} s the energy has changed by {} J, with no force to do it",
                brief(t),
                brief(balance - before)
            );
            return Err(Error::failure(cause).with_help("look for a place where a formula is infinite, or where a coordinate has no inertia"));
        }
        Ok(())
    }
}
