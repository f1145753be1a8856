//! What happens to a motion, as rows of numbers.

use std::collections::VecDeque;

use huygens_model::integrate::{Event, Options};

use crate::model::{Column, Gauge, Moment, Pace, Path};
use crate::{Error, Scene, Unit};

/// An iterator of a row just after each impact, release, stick, slip and `when`, up to a scene's
/// duration. It ends after an error.
///
/// ```
/// use huygens_study::{Model, Scene};
///
/// let ball = Model::parse("coordinate y = 1m\nbody ball = 1 at (0, y)\nlimit y >= 0 bounce 0.8")?;
/// let first = Scene::from_model(&ball).events()?.next().unwrap()?;
/// assert!((first[0] - (2.0 / 9.81_f64).sqrt()).abs() < 1e-15);
/// assert_eq!(first.last(), Some(&3.0));
/// # Ok::<(), huygens_study::Error>(())
/// ```
pub struct Events {
    path: Path,
    gauge: Gauge,
    duration: f64,
    waiting: VecDeque<Event>,
    has_failed: bool,
}

impl Events {
    pub(crate) fn new(scene: &Scene) -> Result<Self, Error> {
        let (mechanics, duration) = (scene.model().mechanics("events")?, scene.duration());
        if mechanics.written.surfaces().is_empty() {
            return Err(Error::input(format!("{} has no limit, string, friction or when line, so it has no events", scene.model().name()))
                .with_help("to list the moments at which something becomes true, add a line such as: when x > 0: x = x"));
        }
        let (start, pace) = (Moment::start(scene.settings.clone()), Pace::for_run(duration));
        scene.start(pace)?;
        let path =
            Path::with(start, scene.integrator(), pace, |it| Options { keeps_events: true, ..it })?;
        Ok(Self {
            path,
            gauge: Gauge::new(&scene.settings),
            duration,
            waiting: VecDeque::new(),
            has_failed: false,
        })
    }

    /// The model's columns, and then `line`: the number of the model's line that caused the event.
    pub fn columns(&self) -> Vec<Column<String>> {
        let own = self.path.now.settings.model.columns();
        let name = if own.iter().any(|it| it.name == "line") { "event_line" } else { "line" };
        [own, &[Column::new(name, Unit::NONE).with_text()]].concat()
    }

    /// Whether the start had to be moved, for the model's constraints to hold.
    pub fn is_start_moved(&self) -> bool {
        self.path.is_moved()
    }

    fn find(&mut self) -> Result<Option<Vec<f64>>, Error> {
        while self.waiting.is_empty() && !self.path.has_reached(self.duration) {
            self.path.step()?;
            self.waiting.extend(self.path.take_events());
        }
        let Some(Event { t, line, state }) = self.waiting.pop_front() else { return Ok(None) };
        let mut row = Vec::new();
        self.path.show_state(t, state.into());
        self.gauge.row(&self.path.now, &mut row)?;
        row.push(line as f64);
        Ok(Some(row))
    }
}

impl Iterator for Events {
    type Item = Result<Vec<f64>, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.has_failed {
            None
        } else {
            self.find().inspect_err(|_| self.has_failed = true).transpose()
        }
    }
}
