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

mod adaptive;
mod axis;
mod compute;
mod double;
mod driver;
mod measure;
mod taylor;

use std::sync::Arc;

use fearless_simd::Level;

pub use self::axis::Axis;
use self::driver::Cells;
use self::measure::Measure;
use crate::model::{self, Flow, Mechanics, Pace, Settings};
use crate::{Error, Model, Scene, Unit, chaos, run};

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
    /// The place of each axis among the settings.
    slots: [usize; 2],
    /// The parameters that differ from cell to cell. The rest are numbers in `flow`.
    varied: Vec<usize>,
    flow: Arc<Flow>,
    method: Method,
    level: Level,
}

/// How the cells are integrated.
#[derive(Clone)]
enum Method {
    Double(double::Plan),
    Taylor(Arc<huygens_model::Recurrence>),
    Adaptive,
}

impl Map {
    /// The most cells in a map.
    pub const MAX_CELLS: usize = 1 << 28;

    /// A map of `measure`: `flip-time`, `energy-error`, `lyapunov`, or the name of a column, for its last
    /// value. The scene gives the other settings, the duration and the tolerance.
    pub fn new(scene: &Scene, x: Axis, y: Axis, measure: &str) -> Result<Self, Error> {
        let mechanics = scene.model().mechanics("map")?;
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
        let (settings, mut scene) = (&scene.settings, scene.clone());
        for axis in [&x, &y] {
            scene.model().setting(axis.name())?;
            scene.given.retain(|name| name != axis.name());
            scene.given.push(axis.name().into());
        }
        let measure = Measure::parse(scene.model(), measure)?;
        if measure == Measure::Lyapunov {
            chaos::spectrum::check_duration(scene.duration())?;
        }
        let slots = [&x, &y].map(|axis| settings.slot(axis.name()));
        // A word of a dialect may change any parameter.
        let varies = |index: &usize| slots.contains(index) || !scene.model().dialect().is_empty();
        let varied: Vec<usize> = (0..settings.parameters().len()).filter(varies).collect();
        let flow = Flow::new(mechanics.moving(), |index| {
            (!varied.contains(&index)).then(|| settings.values[index])
        })
        .into();
        let (method, level) = (Method::Adaptive, Level::new());
        let map =
            Self { scene, axes: [x, y], measure, tolerance, slots, varied, flow, method, level };
        let corners = map
            .corners()
            .map(|cell| map.settings(cell))
            .into_iter()
            .collect::<Result<Vec<_>, _>>()?;
        for settings in &corners {
            measure.check(settings)?;
            let duration = map.scene.duration();
            run::probe(
                model::start(settings, map.scene.integrator(), Pace::for_run(duration))?,
                duration,
            )?;
        }
        Ok(Self { method: map.quickest_method(&corners), ..map })
    }

    fn quickest_method(&self, corners: &[Settings]) -> Method {
        let mechanics = self.mechanics();
        let method = match mechanics.theory.double {
            _ if self.measure == Measure::Lyapunov || mechanics.has_chart() => None,
            Some(double) => {
                double::Plan::new(self.tolerance, corners.iter().map(double)).map(Method::Double)
            }
            None => self.flow.dynamics.recurrence().map(Method::Taylor),
        };
        method.unwrap_or(Method::Adaptive)
    }

    /// The settings along x and y, and the measure, that show a model best.
    pub fn usual(model: &Model) -> [&str; 3] {
        let mechanics = model.as_mechanics();
        if let Some(map) = mechanics.and_then(|it| it.written.map.as_ref()) {
            return map.each_ref().map(String::as_str);
        }
        let mut names = model.starts().chain(model.settings()).map(|it| &*it.name);
        let flips = mechanics.is_some_and(|it| !it.angles.is_empty());
        let measure = if flips { "flip-time" } else { &model.columns()[1].name };
        [names.next().unwrap_or_default(), names.next().unwrap_or_default(), measure]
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
        let (name, unit) = self.measure.column(self.scene.model());
        let clashes = self.axes.iter().any(|axis| axis.name() == name);
        (format!("{}{name}", if clashes { "final_" } else { "" }), unit)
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
        match &self.method {
            Method::Double(plan) => double::fill(self, *plan, cells),
            Method::Taylor(recurrence) => taylor::fill(self, recurrence, cells),
            Method::Adaptive => adaptive::fill(self, cells),
        }
    }

    fn mechanics(&self) -> &Mechanics {
        self.scene.settings.mechanics()
    }

    /// Every rule on settings is convex, so what holds at the corners holds throughout.
    fn corners(&self) -> [usize; 4] {
        let width = self.axes[0].len();
        [0, width - 1, self.cells() - width, self.cells() - 1]
    }

    fn settings(&self, cell: usize) -> Result<Settings, Error> {
        let mut settings = self.scene.settings.clone();
        for (slot, value) in self.slots.into_iter().zip(self.centre(cell)) {
            settings.values[slot] = value;
        }
        settings.complete(&self.scene.given)?;
        Ok(settings)
    }
}
