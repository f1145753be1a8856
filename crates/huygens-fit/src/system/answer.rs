//! A system fitted to one reading of the data.

use super::guesses::Reading;
use super::survey::Survey;
use crate::solver::{Problem, Solution};

pub struct Answer<'a> {
    pub reading: &'a Reading,
    pub problem: Problem<'a>,
    pub solution: Solution,
    pub survey: &'a Survey,
    /// The data's time at the record's time 0.
    pub origin: f64,
    pub is_chaotic: bool,
}

impl Answer<'_> {
    /// A signal for each SI unit of its column.
    pub fn gain(&self, signal: usize) -> f64 {
        let equations = &self.reading.equations;
        let sensor = equations.sensors.iter().position(|&it| it == signal);
        self.reading.gains[signal]
            * sensor.map_or(1.0, |it| self.solution.unknowns[equations.tangents() + it])
    }
}
