//! Any smooth system as a [`Motion`].

use std::cell::RefCell;
use std::sync::{Arc, OnceLock};

use huygens_model::integrate::Options;

use super::sketch::{self, Sketch};
use super::{Gauge, Look, Moment, Motion, Notes, Pace, Path, Settings};
use crate::drawing::Drawing;
use crate::{Error, Integrator};

#[derive(Clone)]
struct Smooth {
    path: Path,
    gauge: RefCell<Gauge>,
    /// The time as a `Motion`, and how far the equation's is behind that. It is set back when a
    /// drive's period changes, to keep the phase.
    time: f64,
    delay: f64,
    /// The space that the motion is foreseen to need.
    view: Arc<OnceLock<[f64; 4]>>,
}

pub fn start(
    settings: &Settings,
    integrator: Integrator,
    pace: Pace,
) -> Result<Box<dyn Motion>, Error> {
    Ok(Box::new(Smooth::new(Moment::start(settings.clone()), integrator, pace, false)?))
}

impl Smooth {
    fn new(
        now: Moment,
        integrator: Integrator,
        pace: Pace,
        is_lenient: bool,
    ) -> Result<Self, Error> {
        now.check()?;
        let (gauge, time) = (Gauge::new(&now.settings).into(), now.t);
        let mut path = Path::with(now, integrator, pace, |it| Options { is_lenient, ..it })?;
        path.advance_to(time).map_err(Error::blame_input)?;
        Ok(Self { path, gauge, time, delay: 0.0, view: Arc::default() })
    }

    fn now(&self) -> &Moment {
        &self.path.now
    }

    fn appearance(&self) -> &Look {
        &self.now().settings.mechanics().look
    }
}

impl Motion for Smooth {
    fn time(&self) -> f64 {
        self.time
    }

    fn advance_to(&mut self, t: f64) -> Result<(), Error> {
        self.path.advance_to(t - self.delay)?;
        self.time = self.time.max(t);
        Ok(())
    }

    fn columns(&self, row: &mut Vec<f64>) {
        self.gauge.borrow_mut().columns(self.now(), row);
    }

    fn energies(&self) -> Option<[f64; 2]> {
        self.gauge
            .borrow_mut()
            .energies(self.now())
            .map(|[kinetic, potential, _]| [kinetic, potential])
    }

    fn path(&self) -> Option<&Path> {
        Some(&self.path)
    }

    fn draw(&self, drawing: &mut Drawing) {
        self.appearance().draw.unwrap_or(sketch::draw)(self.now(), drawing);
    }

    fn friction(&self) -> Option<f64> {
        self.path.flow.is_driven.then(|| self.gauge.borrow_mut().friction(self.now()))
    }

    fn eye(&self) -> Option<[f64; 2]> {
        Sketch::eye(self.now()).filter(|_| self.appearance().draw.is_none())
    }

    fn look(&mut self, eye: [f64; 2]) {
        if self.eye().is_some_and(|it| it != eye) {
            (self.path.now.eye, self.view) = (Some(eye), Arc::default());
        }
    }

    fn frame(&self, drawing: &mut Drawing) {
        if self.appearance().draw.is_none() {
            drawing.widen(*self.view.get_or_init(|| Sketch::foresee(self.now())));
        }
    }

    fn notes(&self) -> Notes {
        (self.appearance().notes)(self.now())
    }

    fn retune(&mut self, settings: &Settings, integrator: Integrator) -> Result<(), Error> {
        let (before, mut t) = (self.now(), self.now().t);
        if let [Some(old), Some(new)] =
            [&before.settings, settings].map(|it| it.mechanics().period(it))
            && new != old
            && new.is_normal()
        {
            t = (t / old).fract() * new;
        }
        let now = Moment::new(settings.clone(), t, before.coordinates.clone());
        let now = Moment { linear: before.small_angle(), eye: before.eye, ..now };
        let retuned = Self::new(now, integrator, self.path.pace, true)?;
        *self = Self { time: self.time, delay: self.time - t, ..retuned };
        Ok(())
    }

    fn drag(&mut self, handle: usize, point: [f64; 2], velocity: [f64; 2]) -> Option<Settings> {
        let mut settings = self.now().settings.clone();
        settings.start_at(&self.appearance().drag.unwrap_or(sketch::drag)(
            self.now(),
            handle,
            point,
            velocity,
        ));
        Some(settings)
    }

    fn fork(&self) -> Box<dyn Motion> {
        Box::new(self.clone())
    }
}
