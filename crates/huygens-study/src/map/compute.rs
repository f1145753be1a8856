//! Computing a whole map, or a run of its cells, on several threads.

use std::ops::Range;

use super::{Map, Measure};
use crate::{Error, threads};

/// Cells that a thread takes at a time: few enough that all threads finish together.
const SHARE: usize = 16;

impl Map {
    /// Computes every cell. One with no value is NaN. `progress` is told the fraction of
    /// the work that has been started.
    pub fn compute(
        &self,
        threads: usize,
        progress: impl Fn(f64) + Sync,
    ) -> Result<Vec<f64>, Error> {
        let cells = self.cells();
        let mut values = vec![0.0; cells];
        let distinct = self.distinct_cells();
        self.share_out(0, &mut values[..distinct], threads, progress)?;
        for cell in distinct..cells {
            values[cell] = values[cells - 1 - cell];
        }
        Ok(values)
    }

    /// Computes a run of cells, as [`compute`](Self::compute) would have.
    pub fn compute_range(
        &self,
        cells: Range<usize>,
        threads: usize,
        progress: impl Fn(f64) + Sync,
    ) -> Result<Vec<f64>, Error> {
        let mut values = vec![0.0; cells.end.min(self.cells()).saturating_sub(cells.start)];
        self.share_out(cells.start, &mut values, threads, progress)?;
        Ok(values)
    }

    /// How many of the first cells need computing. The rest repeat them in reverse.
    #[doc(hidden)]
    pub fn distinct_cells(&self) -> usize {
        if self.is_symmetric() { self.cells().div_ceil(2) } else { self.cells() }
    }

    /// Whether opposite cells are provably mirror images, which flip at the same moment to the last bit.
    fn is_symmetric(&self) -> bool {
        let (mechanics, values) = (self.mechanics(), &self.scene.settings.values);
        let n = mechanics.written.coordinates.len();
        let flows = self.corners().into_iter().filter_map(|cell| self.settings(cell).ok());
        let flows = Vec::from_iter(flows.map(|it| mechanics.flow(it.parameters())));
        let holds = |flipped: &dyn Fn(usize) -> bool| {
            let starts = (0..2 * n).filter(|index| flipped(index % n));
            let slots: Vec<usize> = starts.filter_map(|index| mechanics.starts[index]).collect();
            self.slots.iter().all(|axis| slots.contains(axis))
                && slots.iter().all(|slot| self.slots.contains(slot) || values[*slot] == 0.0)
                && flows.iter().all(|flow| flow.dynamics.has_mirror(flipped))
        };
        self.measure == Measure::FlipTime
            && !mechanics.has_chart()
            && self.axes.iter().all(|axis| axis.range()[0] == -axis.range()[1])
            && (holds(&|index| flows.iter().all(|it| it.flips.contains(&index)))
                || holds(&|_| true))
    }

    fn share_out(
        &self,
        first: usize,
        values: &mut [f64],
        threads: usize,
        progress: impl Fn(f64) + Sync,
    ) -> Result<(), Error> {
        threads::share_out(values, SHARE, threads, progress, |places| {
            self.fill(&mut places.map(|(index, place)| (first + index, place)))
        })
    }
}
