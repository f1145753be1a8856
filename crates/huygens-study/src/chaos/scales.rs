//! How near two cuts of a motion are, with each part of the state judged by its own size.

use huygens::pendulum::wrap_angle;

use crate::model::{Path, State};

#[derive(Clone)]
pub struct Scales {
    wraps: Vec<bool>,
    /// How far each part has ranged of late, and the largest that it has ever been.
    sizes: State,
    peaks: State,
}

impl Scales {
    pub fn new(path: &Path) -> Self {
        let peaks: State = path.now.coordinates.iter().map(|it| it.abs()).collect();
        let wraps = (0..peaks.len()).map(|it| path.flow.wraps.contains(&it)).collect();
        Self { wraps, sizes: State::from_elem(0.0, peaks.len()), peaks }
    }

    /// Takes in a cut, with the step that it lies in.
    pub fn watch(&mut self, path: &Path) {
        let [before, after] = path.span().map(|t| path.now.coordinates_of(&path.at(t)));
        for (index, &value) in path.now.coordinates.iter().enumerate() {
            let (swing, level) = (
                (before[index] - value).abs().max((after[index] - value).abs()),
                self.length(index, value),
            );
            // A small swing about a far centre is judged by the swing.
            let size = (level + swing).min(30.0 * swing + 1e-3 * level);
            self.sizes[index] = size.max(0.95 * self.sizes[index]);
            self.peaks[index] = self.peaks[index].max(value.abs() + swing);
        }
    }

    /// A part of the state as it is shown.
    pub fn wrapped(&self, index: usize, value: f64) -> f64 {
        if self.wraps[index] { wrap_angle(value) } else { value }
    }

    pub fn length(&self, index: usize, difference: f64) -> f64 {
        self.wrapped(index, difference).abs()
    }

    /// The difference in a part that is this `share` of its size, or else is what is left of a
    /// motion that has died away.
    pub fn allowance(&self, index: usize, share: f64) -> f64 {
        share * (self.sizes[index] + 1e-6 * self.peaks[index])
    }

    pub fn peak(&self, index: usize) -> f64 {
        self.peaks[index]
    }
}
