//! One measure of a system, over a grid of two of its settings.
//!
//! ```
//! use huygens_study::map::{Axis, Map};
//! use huygens_study::Scene;
//!
//! let scene = Scene::new("double")?;
//! let [x, y] = ["angle1=-pi..pi", "angle2=-pi..pi"].map(|text| Axis::parse(&scene, text, 16));
//! let flip_times = Map::new(&scene, x?, y?, "flip-time")?.compute(2, |_| ())?;
//! assert!(flip_times[8 * 16 + 8].is_nan()); // too low to flip
//! # Ok::<(), huygens_study::Error>(())
//! ```

mod axis;
mod compute;
mod driver;
mod exponent;
mod general;
mod measure;
mod taylor;

use fearless_simd::Level;

pub use axis::Axis;
pub(crate) use driver::Cells;
pub(crate) use exponent::fill as fill_exponents;
pub(crate) use general::fill;
use measure::Measure;
pub(crate) use taylor::fill_double;

use crate::catalogue::System;
use crate::motion::Pace;
use crate::settings::Settings;
use crate::smooth::Analysis;
use crate::{Error, Scene, Unit, chaos, run, scene};

/// A map that is ready to compute. Its cells are numbered along x first, from the axes' starts.
///
/// A cell's value has the same bits whatever the CPU, the number of threads, or the other cells
/// computed with it.
#[derive(Clone)]
pub struct Map {
    scene: Scene,
    axes: [Axis; 2],
    measure: Measure,
    tolerance: f64,
    analysis: &'static dyn Analysis,
    level: Level,
}

impl Map {
    /// The most cells in a map.
    pub const MAX_CELLS: usize = 1 << 28;

    /// A map of `measure`: `flip-time`, `energy-error`, `lyapunov`, or the name of a column, for its last
    /// value. The scene gives the other settings, the duration and the tolerance.
    pub fn new(scene: &Scene, x: Axis, y: Axis, measure: &str) -> Result<Self, Error> {
        let analysis = scene.system().analysis("map")?;
        let tolerance = scene.adaptive("map")?.tolerance().unwrap_or_default();
        if x.name() == y.name() {
            return Err(Error::input(format!("both axes are {}", x.name()))
                .with_help("choose two settings"));
        }
        if x.len().saturating_mul(y.len()) > Self::MAX_CELLS {
            return Err(Error::input(format!(
                "{}x{} cells is over the limit of 16384x16384",
                x.len(),
                y.len()
            ))
            .with_help("use a smaller size"));
        }
        let mut scene = scene.clone();
        for axis in [&x, &y] {
            scene.given.retain(|name| *name != axis.name());
            scene.given.push(scene.system().setting(axis.name())?.name);
        }
        let measure = Measure::parse(scene.system(), measure)?;
        let map = Self { scene, axes: [x, y], measure, tolerance, analysis, level: Level::new() };
        if measure == Measure::Lyapunov {
            chaos::spectrum::check_duration(map.scene.duration())?;
        }
        for corner in map.corners() {
            let settings = map.settings(corner)?;
            measure.check(analysis, &settings)?;
            let duration = map.scene.duration();
            run::probe(
                scene::start(&settings, map.scene.integrator(), Pace::for_run(duration))?,
                duration,
            )?;
        }
        Ok(map)
    }

    /// The measure that shows a system best: `flip-time` if it can flip, or else its first column.
    pub fn usual_measure(system: &System) -> &'static str {
        let flips = system.analysis("map").is_ok_and(|analysis| analysis.angles() > 0);
        if flips { "flip-time" } else { system.columns[1].name }
    }

    /// The x and y axes.
    pub fn axes(&self) -> &[Axis; 2] {
        &self.axes
    }

    /// How many cells there are.
    pub fn cells(&self) -> usize {
        self.axes[0].len() * self.axes[1].len()
    }

    /// The values of the two settings at the centre of a cell.
    pub fn centre(&self, cell: usize) -> [f64; 2] {
        let [x, y] = &self.axes;
        [x.centre(cell % x.len()), y.centre(cell / x.len())]
    }

    /// The name of the measure's column, and its unit.
    pub fn heading(&self) -> (String, Unit) {
        let column = self.measure.column(self.scene.system());
        let clashes = self.axes.iter().any(|axis| axis.name() == column.name);
        (format!("{}{}", if clashes { "final_" } else { "" }, column.name), column.unit)
    }

    /// Computes the cells given, on this thread. A cell that never flips is NaN.
    pub fn compute_cells(&self, cells: impl IntoIterator<Item = usize>) -> Result<Vec<f64>, Error> {
        let cells: Vec<usize> = cells.into_iter().collect();
        if cells.iter().any(|&cell| cell >= self.cells()) {
            return Err(Error::input(format!("the map has only {} cells", self.cells())));
        }
        let mut values = vec![0.0; cells.len()];
        self.fill(&mut cells.into_iter().zip(&mut values))?;
        Ok(values)
    }

    /// The same map on each vector unit that this CPU has, for tests of equal bits.
    #[doc(hidden)]
    pub fn at_each_simd_level(&self) -> Vec<Self> {
        let best = self.level;
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let others = [
            best.as_sse2().map(Level::Sse2),
            best.as_sse4_2().map(Level::Sse4_2),
            best.as_avx2().map(Level::Avx2),
        ];
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
        let others = [None];
        others
            .into_iter()
            .flatten()
            .chain([best])
            .map(|level| Self { level, ..self.clone() })
            .collect()
    }

    fn fill(&self, cells: Cells) -> Result<(), Error> {
        match self.measure {
            Measure::Lyapunov => self.analysis.fill_exponents(self, cells),
            _ => self.analysis.fill(self, cells),
        }
    }

    /// Every rule on settings is convex, so what holds at the corners holds throughout.
    fn corners(&self) -> [usize; 4] {
        let width = self.axes[0].len();
        [0, width - 1, self.cells() - width, self.cells() - 1]
    }

    fn settings(&self, cell: usize) -> Result<Settings, Error> {
        let mut settings = self.scene.settings;
        for (axis, value) in self.axes.iter().zip(self.centre(cell)) {
            settings[axis.name()] = value;
        }
        settings.complete(&self.scene.given)?;
        Ok(settings)
    }
}
