//! Any smooth system as a [`Motion`].

use std::cell::RefCell;
use std::sync::{Arc, OnceLock};

use huygens_model::Role;
use huygens_model::integrate::Options;

use super::sketch::{self, Scenery, Sketch};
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
    scenery: Arc<OnceLock<Scenery>>,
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
        Ok(Self { path, gauge, time, delay: 0.0, scenery: Arc::default() })
    }

    /// Carries on from another moment, unless it has been stopped.
    fn resume(&mut self, now: Moment, integrator: Integrator) -> Result<(), Error> {
        if self.stopped_at().is_none() {
            let (before, delay) = (self.now(), self.time - now.t);
            let now = Moment { linear: before.small_angle(), eye: before.eye, ..now };
            *self = Self {
                time: self.time,
                delay,
                ..Self::new(now, integrator, self.path.pace, true)?
            };
        }
        Ok(())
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
        let (now, written) = (self.now(), &self.now().settings.mechanics().written);
        let (mut has_source, mut dry) = (self.path.flow.is_driven, 0.0);
        for surface in written.surfaces() {
            // A belt may give energy, and so may a kick.
            has_source |= matches!(surface.role, Role::Friction { .. } | Role::When(_));
            if let Role::Friction { sliding, .. } = surface.role {
                let (formulas, parameters) =
                    ([sliding, surface.function], now.settings.parameters());
                let factors = written.evaluate(&formulas, parameters, now.t, &now.state);
                dry += factors[0] * factors[1].abs();
            }
        }
        has_source.then(|| self.gauge.borrow_mut().friction(now) + dry)
    }

    fn stopped_at(&self) -> Option<f64> {
        self.path.stopped_at().map(|t| t + self.delay)
    }

    fn eye(&self) -> Option<[f64; 2]> {
        Sketch::eye(self.now()).filter(|_| self.appearance().draw.is_none())
    }

    fn look(&mut self, eye: [f64; 2]) {
        if self.eye().is_some_and(|it| it != eye) {
            (self.path.now.eye, self.scenery) = (Some(eye), Arc::default());
        }
    }

    fn frame(&self, drawing: &mut Drawing) {
        if self.appearance().draw.is_none() {
            self.scenery.get_or_init(|| Scenery::foresee(self.now())).surround(self.now(), drawing);
        }
    }

    fn scenery(&mut self) -> Option<&mut Arc<OnceLock<Scenery>>> {
        Some(&mut self.scenery)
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
        self.resume(Moment::new(settings.clone(), t, before.coordinates.clone()), integrator)
    }

    fn jump(&mut self, coordinates: &[f64], integrator: Integrator) -> Result<(), Error> {
        let Moment { settings, t, .. } = self.now();
        self.resume(Moment::new(settings.clone(), *t, coordinates.into()), integrator)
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

    fn release(&mut self) {
        self.scenery = Arc::default();
    }

    fn fork(&self) -> Box<dyn Motion> {
        Box::new(self.clone())
    }
}
