//! A reading as a problem for the solver, on the `spring` or the `damped` system.

use std::f64::consts::TAU;
use std::ops::Range;
use std::sync::LazyLock;

use huygens_study::{Error, Model, Scene, catalogue};

use super::reading::{Law, Reading, Shape};
use crate::known::Known;
use crate::record::{Record, Sample};
use crate::solver::{Effort, Equations, Estimate, Free, Node, Problem, Signal, descend};

/// The unknowns, in order. The friction terms follow, then any anharmonicity, and the offset is
/// last.
pub const POSITION: usize = 0;
pub const VELOCITY: usize = 1;
/// The stiffness, the gravity or the length: whichever sets the period.
pub const PACE: usize = 2;
pub const DAMPING: usize = 3;

pub const FRICTION: [&str; 3] = ["damping", "quadratic_damping", "dry_friction"];

/// What is added to `damped`. Its pull becomes θ + anharmonicity·(sin θ − θ), which is to third
/// order that of a swing √anharmonicity times as wide.
const ADDED: &str = "\
parameter anharmonicity = 1  # how much a wide swing is slowed: 1 for a pendulum, 0 for a spring
potential (1 - anharmonicity)*mass*gravity*length*(angle^2/2 + cos(angle))
column tangential = -gravity*sin(angle)
column centripetal = length*angle'^2
";

static PENDULUM: LazyLock<Result<Model, Error>> = LazyLock::new(|| {
    Model::parse(&[catalogue::model("damped")?.text().unwrap_or_default(), ADDED].concat())
});

/// A linear motion, from which a fit can start.
#[derive(Clone, Copy)]
pub struct Guess {
    pub omega_squared: f64,
    pub damping: f64,
    pub position: f64,
    pub velocity: f64,
    pub offset: f64,
}

#[derive(Clone)]
pub struct Oscillator {
    pub reading: Reading,
    /// A spring is as a length of 1.
    pub known: Known,
    /// The system, with the settings that are not fitted.
    scene: Scene,
    /// The settings that are.
    names: Vec<&'static str>,
    equations: Equations,
}

impl Oscillator {
    pub fn new(reading: Reading, known: Known) -> Result<Self, Error> {
        let (scene, names, known) = if reading.shape == Shape::Spring {
            (Scene::new("spring")?, vec!["stiffness", "damping"], Known::Length(1.0))
        } else {
            let (stated, pace) = match known {
                Known::Length(length) => (("length", length), "gravity"),
                Known::Gravity(gravity) => (("gravity", gravity), "length"),
            };
            let mut scene = Scene::from_model(PENDULUM.as_ref().map_err(Error::clone)?);
            scene.set([stated, ("anharmonicity", f64::from(reading.law != Law::Isochronous))])?;
            let scale = (reading.law == Law::Rescaled).then_some("anharmonicity");
            (scene, [pace].into_iter().chain(FRICTION).chain(scale).collect(), known)
        };
        let settings = scene.settings();
        let free = names.iter().enumerate().map(|(place, name)| Free {
            index: settings.slot(name),
            floor: Some(if place == 0 { 0.2 } else { 0.0 }),
            size: f64::INFINITY,
        });
        let (model, column) = (&settings.mechanics().written, reading.shape.column());
        let equations = Equations::new(model, settings.parameters(), free.collect(), &[column])?;
        Ok(Self { reading, known, scene, names, equations })
    }

    pub fn is_spring(&self) -> bool {
        self.reading.shape == Shape::Spring
    }

    pub fn friction(&self) -> Range<usize> {
        DAMPING..DAMPING + if self.is_spring() { 1 } else { FRICTION.len() }
    }

    pub fn offset(&self) -> usize {
        PACE + self.names.len()
    }

    /// The power of its pace that ω² goes as.
    pub fn power(&self) -> f64 {
        if matches!(self.known, Known::Length(_)) { 1.0 } else { -1.0 }
    }

    pub fn omega_squared(&self, unknowns: &[f64]) -> f64 {
        match self.known {
            Known::Length(length) => unknowns[PACE] / length,
            Known::Gravity(gravity) => gravity / unknowns[PACE],
        }
    }

    pub fn anharmonicity(&self, unknowns: &[f64]) -> f64 {
        match self.reading.law {
            Law::Pendulum => 1.0,
            Law::Isochronous => 0.0,
            Law::Rescaled => unknowns[self.friction().end],
        }
    }

    /// Of small swings, or of a spring without its damping.
    pub fn period(&self, unknowns: &[f64]) -> f64 {
        TAU / self.omega_squared(unknowns).sqrt()
    }

    pub fn unknowns(&self, guess: Guess) -> Vec<f64> {
        let pace =
            self.known.length_and_gravity(guess.omega_squared)[usize::from(self.power() > 0.0)];
        let mut unknowns = vec![guess.position, guess.velocity, pace, guess.damping];
        unknowns.resize(self.friction().end, 0.0);
        unknowns.resize(self.offset(), 1.0);
        unknowns.push(guess.offset);
        unknowns
    }

    /// The motion starts with the record.
    pub fn problem<'a>(&'a self, record: &'a [Sample], unknowns: &[f64]) -> Problem<'a> {
        Problem {
            equations: &self.equations,
            record,
            signals: vec![Signal { gain: self.reading.gain, weight: 1.0 }],
            nodes: vec![Node { time: record[0].time, is_joined: false }],
            joints: Vec::new(),
            priors: Vec::new(),
            phase: TAU * record.span() / self.period(unknowns),
        }
    }

    pub fn descend(&self, record: &[Sample], start: Vec<f64>, effort: Effort) -> Option<Estimate> {
        descend(&self.problem(record, &start), start, effort)
    }

    /// The same motion, started at the time `to` rather than `from`.
    pub fn restart(&self, unknowns: &[f64], [from, to]: [f64; 2]) -> Option<Vec<f64>> {
        let (state, rest) = unknowns.split_at(PACE);
        Some([&self.equations.motion(rest, from, state).at(to)?, rest].concat())
    }

    /// The signal at samples that lead away from the start, for as far as it can be followed.
    pub fn extrapolate(&self, unknowns: &[f64], from: f64, samples: &[Sample]) -> Vec<f64> {
        let values =
            self.equations.motion(&unknowns[PACE..], from, &unknowns[..PACE]).trace(samples);
        values.iter().map(|value| unknowns[self.offset()] + self.reading.gain * value).collect()
    }

    /// The motion as a scene: of the catalogue's system, where that can show it.
    pub fn scene(&self, unknowns: &[f64]) -> Result<Scene, Error> {
        let mut values: Vec<_> =
            self.names.iter().copied().zip(unknowns[PACE..].iter().copied()).collect();
        let mut scene = self.scene.clone();
        if self.is_spring() {
            let (gain, target) = (self.reading.gain, unknowns[self.offset()]);
            let [position, velocity] =
                [target + gain * unknowns[POSITION], gain * unknowns[VELOCITY]];
            values.extend([("target", target), ("position", position), ("velocity", velocity)]);
        } else {
            let plain = Scene::new("damped")?;
            if self.reading.law == Law::Pendulum
                && plain.model().column_index(self.reading.shape.column()).is_ok()
            {
                scene = plain;
            }
            let stated = if self.power() > 0.0 { "length" } else { "gravity" };
            values.push((stated, self.scene.get(stated)?));
            values
                .extend([("angle", unknowns[POSITION]), ("angular_velocity", unknowns[VELOCITY])]);
        }
        scene.set(values).map(|()| scene)
    }
}
