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
}
