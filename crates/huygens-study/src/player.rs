//! A scene that plays in real time, and can be changed, dragged and scrubbed as it goes.

use std::collections::VecDeque;

use crate::drawing::{Drawing, Role};
use crate::ledger::Ledger;
use crate::model::{self, Motion, Notes, Pace, Settings, motion};
use crate::stopwatch::Stopwatch;
use crate::{Error, Integrator, Scene, Unit};

/// Samples a second, for graphs and traces.
pub const SAMPLE_RATE: f64 = 120.0;

/// The most samples that one call takes, so that a long pause costs no more than a slow frame.
const MAX_SAMPLES: f64 = 120.0;
const MAX_CHECKPOINTS: usize = 240;
const MAX_TWINS: usize = 200;
/// The operations that all the twins may take for one moment. A large model gets fewer of them.
const MAX_TWINS_COST: usize = 300_000;
/// How far apart the twins start, in the unit of the first starting value.
const TWIN_SPREAD: f64 = 1e-3;

/// Everything that moves, at one moment.
#[derive(Clone)]
struct World {
    scene: Scene,
    /// The scene's parameters, with the starting values that this motion had.
    in_force: Settings,
    accurate: Box<dyn Motion>,
    /// The motion by the scene's own integrator, unless that is the accurate one.
    rival: Option<Box<dyn Motion>>,
    /// When the rival diverged, and was dropped.
    rival_lost: Option<f64>,
    twins: Vec<Box<dyn Motion>>,
    /// The number of the next sample.
    sample: u64,
    ledger: Ledger,
    stopwatch: Stopwatch,
}

impl World {
    fn new(scene: Scene, twins: usize) -> Result<Self, Error> {
        let pace = Pace::per_second(20_000.0);
        let start = |settings: &_, pace| model::start(settings, Integrator::default(), pace);
        let (accurate, first) = (start(&scene.settings, pace)?, scene.model().starts().next());
        let has_rival = scene.integrator() != Integrator::default();
        let rival = has_rival.then(|| scene.start(pace)).transpose()?;
        let mut siblings = Vec::new();
        if let Some((first, mechanics)) = first.zip(scene.model().as_mechanics()) {
            let twins = twins.min(MAX_TWINS_COST / mechanics.cost(scene.settings.parameters()));
            for index in 1..=twins {
                let mut settings = scene.settings.clone();
                settings[&*first.name] -=
                    TWIN_SPREAD.copysign(settings[&*first.name]) * index as f64 / twins as f64;
                siblings.push(start(&settings, pace.shared_by(twins as f64 / 16.0))?);
            }
        }
        Ok(Self {
            ledger: Ledger::new(accurate.as_ref()),
            stopwatch: Stopwatch::new(&scene.settings, accurate.as_ref()),
            in_force: scene.settings.clone(),
            scene,
            accurate,
            rival,
            twins: siblings,
            sample: 0,
            rival_lost: None,
        })
    }

    fn motions(&mut self) -> impl Iterator<Item = &mut Box<dyn Motion>> {
        [&mut self.accurate].into_iter().chain(&mut self.rival).chain(&mut self.twins)
    }

    fn look(&mut self, eye: Option<[f64; 2]>) {
        if let Some(eye) = eye {
            self.motions().for_each(|motion| motion.look(eye));
        }
    }

    /// Moves on to `t`, appending the samples on the way.
    fn advance_to(&mut self, t: f64, samples: &mut Vec<f64>) -> Result<(), Error> {
        let mut row = Vec::new();
        while self.sample as f64 / SAMPLE_RATE <= t {
            self.lead_to(self.sample as f64 / SAMPLE_RATE)?;
            motion::row(self.accurate.as_ref(), &mut row)?;
            self.stopwatch.read(&row);
            self.ledger.enter(self.accurate.as_ref());
            let mut sample = row.clone();
            match &self.rival {
                Some(rival) => motion::row(rival.as_ref(), &mut row)?,
                None => row.fill(f64::NAN),
            }
            sample.extend(&row);
            sample.extend(self.accurate.energies().unwrap_or([f64::NAN; 2]));
            sample.extend([self.ledger.lost, self.ledger.work]);
            let bodies = drawing(self.accurate.as_ref()).bodies;
            sample
                .extend(bodies.iter().filter(|body| body.is_traced).flat_map(|body| body.position));
            samples.push(sample.len() as f64);
            samples.extend(sample);
            self.sample += 1;
        }
        self.lead_to(t)?;
        // Twins are only for show, so they are dropped if they are too much work.
        if self.twins.iter_mut().any(|twin| twin.advance_to(t).is_err()) {
            self.twins.clear();
        }
        Ok(())
    }

    fn lead_to(&mut self, t: f64) -> Result<(), Error> {
        while self.stopwatch.next_flash() <= t {
            let mut row = Vec::new();
            self.accurate.advance_to(self.stopwatch.next_flash())?;
            motion::row(self.accurate.as_ref(), &mut row)?;
            self.stopwatch.flash(&row);
        }
        self.accurate.advance_to(t)?;
        let is_lost = |rival: &mut Box<dyn Motion>| {
            rival.advance_to(t).and_then(|()| motion::row(rival.as_ref(), &mut Vec::new())).is_err()
        };
        if self.rival.take_if(is_lost).is_some() {
            self.rival_lost = Some(t);
        }
        Ok(())
    }
}

/// A scene being played. A call that fails leaves it as it was.
pub struct Player {
    world: World,
    twins: usize,
    /// Earlier worlds, about a second apart and after each change, to scrub from.
    checkpoints: VecDeque<World>,
    latest: f64,
    samples: Vec<f64>,
}

impl Player {
    pub fn new(scene: Scene, twins: usize) -> Result<Self, Error> {
        Self::seen_from(None, scene, twins)
    }

    fn seen_from(eye: Option<[f64; 2]>, scene: Scene, twins: usize) -> Result<Self, Error> {
        let (twins, mut samples) = (twins.min(MAX_TWINS), Vec::new());
        let mut world = World::new(scene, twins)?;
        world.look(eye);
        world.advance_to(0.0, &mut samples)?;
        Ok(Self { checkpoints: [world.clone()].into(), world, twins, latest: 0.0, samples })
    }

    pub fn scene(&self) -> &Scene {
        &self.world.scene
    }

    pub fn time(&self) -> f64 {
        self.world.accurate.time()
    }

    /// The times between which it can be scrubbed.
    pub fn span(&self) -> [f64; 2] {
        [self.checkpoints.front().map_or(0.0, |world| world.accurate.time()), self.latest]
    }

    /// The samples since this was last called. Each is its length; the accurate row; the rival's
    /// row or NaNs; kinetic, potential and lost energy, and the work done on it; and x and y for
    /// each traced body.
    pub fn take_samples(&mut self) -> Vec<f64> {
        std::mem::take(&mut self.samples)
    }

    /// Plays on by `dt`, at most a second. What had been scrubbed back over is forgotten.
    pub fn advance(&mut self, dt: f64) -> Result<(), Error> {
        let (mut world, mut samples) = (self.world.clone(), Vec::new());
        let dt = if dt > 0.0 { dt.min(MAX_SAMPLES / SAMPLE_RATE) } else { 0.0 };
        world.advance_to(self.time() + dt, &mut samples)?;
        self.samples.extend(samples);
        self.commit(world, 1.0);
        Ok(())
    }

    /// Goes to an earlier moment, or back towards the latest.
    pub fn seek(&mut self, t: f64) -> Result<(), Error> {
        let t = t.max(self.span()[0]).min(self.latest);
        let checkpoint = self.checkpoints.iter().rfind(|world| world.accurate.time() <= t);
        let mut world = checkpoint.unwrap_or(&self.world).clone();
        world.look(self.eye());
        world.advance_to(t, &mut Vec::new())?;
        // A start that waits for the next restart is no part of the past.
        for setting in self.scene().model().starts() {
            world.scene.settings[&*setting.name] = self.scene().settings[&*setting.name];
        }
        self.world = world;
        Ok(())
    }

    /// Carries on from this moment with the scene's parameters. Its starting values and its
    /// integrator take effect at the next restart.
    pub fn retune(&mut self, scene: Scene) -> Result<(), Error> {
        if !scene.model().is(self.scene().model()) {
            return Err(
                Error::input("a player cannot change its system").with_help("make a new player")
            );
        }
        let mut world = World { scene, ..self.world.clone() };
        let mut settings = world.scene.settings.clone();
        for start in self.scene().model().starts() {
            settings[&*start.name] = world.in_force[&*start.name];
        }
        if settings.values != world.in_force.values {
            for motion in world.twins.iter_mut().chain([&mut world.accurate]) {
                motion.retune(&settings, Integrator::default())?;
            }
            if let Some(rival) = &mut world.rival {
                rival.retune(&settings, world.scene.integrator())?;
            }
            motion::row(world.accurate.as_ref(), &mut Vec::new())?;
            world.ledger.carry_over(self.world.accurate.as_ref(), world.accurate.as_ref());
            world.stopwatch = Stopwatch::new(&settings, world.accurate.as_ref());
            world.in_force = settings;
        }
        self.commit(world, 0.0);
        Ok(())
    }

    /// Puts a handle at `point`, moving at `velocity`. Returns whether that made a new start,
    /// rather than pulling on a system that plays on.
    pub fn drag(
        &mut self,
        handle: usize,
        point: [f64; 2],
        velocity: [f64; 2],
    ) -> Result<bool, Error> {
        let Some(mut settings) = self.world.accurate.drag(handle, point, velocity) else {
            return Ok(false);
        };
        settings.complete(&[""; 0])?;
        let mut scene = self.scene().clone();
        scene.settings = settings;
        *self = Self::seen_from(self.eye(), scene, self.twins)?;
        Ok(true)
    }

    pub fn release(&mut self) {
        self.world.accurate.release();
        self.commit(self.world.clone(), 0.0);
    }

    /// Does the `action` that the notes name.
    pub fn act(&mut self) -> Result<(), Error> {
        let mut world = self.world.clone();
        world.accurate.act()?;
        self.commit(world, 0.0);
        Ok(())
    }

    /// The azimuth and the elevation from which a model with depth is seen.
    pub fn eye(&self) -> Option<[f64; 2]> {
        self.world.accurate.eye()
    }

    pub fn look(&mut self, eye: [f64; 2]) {
        self.world.look(Some(eye));
    }

    /// The accurate motion, then the rival if there is one, then the twins.
    pub fn drawings(&self) -> impl Iterator<Item = Drawing> {
        let World { accurate, rival, twins, .. } = &self.world;
        let mut first = drawing(accurate.as_ref());
        accurate.frame(&mut first);
        [first].into_iter().chain(rival.iter().chain(twins).map(|motion| drawing(motion.as_ref())))
    }

    pub fn has_rival(&self) -> bool {
        self.world.rival.is_some()
    }

    /// The velocity and the acceleration of each body, from where it is about to be.
    pub fn kinematics(&self) -> Result<Vec<[f64; 4]>, Error> {
        const H: f64 = 1.0 / 240.0;
        let mut ahead = self.world.accurate.clone();
        let mut bodies_after =
            |dt: f64| ahead.advance_to(self.time() + dt).map(|()| drawing(ahead.as_ref()).bodies);
        let (now, soon, later) = (bodies_after(0.0)?, bodies_after(H)?, bodies_after(2.0 * H)?);
        let rates = now.iter().zip(soon).zip(later).map(|((now, soon), later)| {
            let [p, q, r] = [now, &soon, &later].map(|body| body.position);
            let [vx, vy] = [0, 1].map(|i| (4.0 * q[i] - 3.0 * p[i] - r[i]) / (2.0 * H));
            let [ax, ay] = [0, 1].map(|i| (p[i] - 2.0 * q[i] + r[i]) / (H * H));
            if now.role == Role::Support { [0.0; 4] } else { [vx, vy, ax, ay] }
        });
        Ok(rates.collect())
    }

    /// What theory says, after the period as it was measured.
    pub fn notes(&self) -> Notes {
        let mut notes = self.world.accurate.notes();
        let period = self.world.stopwatch.period().unwrap_or(f64::NAN);
        notes.figures.insert(0, ("Measured period", period, Unit::TIME));
        let lost = self.world.rival_lost.map(|t| ("Integrator diverged at", t, Unit::TIME));
        notes.figures.extend(lost);
        let lacks_twins = self.world.twins.len() < self.twins;
        notes
            .with_remark(self.world.stopwatch.is_irregular(), "The motion has not repeated yet.")
            .with_remark(lacks_twins, "So many twins are too much work, so some are left out.")
    }

    /// Takes up a new present, with a checkpoint unless the last is within `spacing` seconds.
    fn commit(&mut self, world: World, spacing: f64) {
        let (before, now) = (self.time(), world.accurate.time());
        let is_kept = |it: &World| {
            it.accurate.time() <= before && (spacing > 0.0 || it.accurate.time() < now)
        };
        self.checkpoints.retain(is_kept);
        if self.checkpoints.back().is_none_or(|last| now - last.accurate.time() >= spacing) {
            self.checkpoints.push_back(world.clone());
        }
        if self.checkpoints.len() > MAX_CHECKPOINTS {
            self.checkpoints.pop_front();
        }
        (self.world, self.latest) = (world, now);
    }
}

fn drawing(motion: &dyn Motion) -> Drawing {
    let mut drawing = Drawing::default();
    motion.draw(&mut drawing);
    drawing
}
