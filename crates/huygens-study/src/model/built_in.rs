//! What a built-in model knows beyond its text. The tests hold each part to that text.

use huygens::internal::{Double, Oscillator};

use super::{Column, Moment, Notes, Rule, Setting, Settings, State};
use crate::Error;
use crate::drawing::Drawing;

/// The parts, which `Mechanics` takes apart as it is made.
pub struct BuiltIn {
    pub vocabulary: Option<Vocabulary>,
    pub chart: Option<Chart>,
    pub theory: Theory,
    pub look: Look,
}

impl BuiltIn {
    pub const NONE: Self =
        Self { vocabulary: None, chart: None, theory: Theory::NONE, look: Look::USUAL };
}

type Complete = fn(&mut Settings, &[&str]) -> Result<(), Error>;

/// A classic system's own names and rules, in place of those that a model's text implies.
#[derive(Clone, Copy)]
pub struct Vocabulary {
    /// The columns between `t` and `energy`. The starting values are those among them.
    pub columns: &'static [Column],
    /// Each setting's sign follows its slider's, with these exceptions.
    pub rules: &'static [(&'static str, Rule)],
    pub dialect: &'static [Setting],
    /// Translates the dialect among the names given, and checks settings against each other.
    pub complete: Complete,
}

impl Vocabulary {
    pub const fn of(columns: &'static [Column]) -> Self {
        Self { columns, rules: &[], dialect: &[], complete: |_, _| Ok(()) }
    }
}

/// Closed forms, which spare or check an integration.
#[derive(Clone, Copy)]
pub struct Theory {
    /// The state some seconds after another.
    pub exact: fn(&Settings, &[f64], f64) -> Option<State>,
    pub small_angle: Option<fn(&Settings) -> Oscillator>,
    /// The energy with every rod held level.
    pub level_energy: Option<fn(&Settings) -> f64>,
    /// The least energy with which any angle can pass the top.
    pub flip_energy: Option<fn(&Settings) -> f64>,
    /// The constants for the double pendulum's tuned kernel.
    pub double: Option<fn(&Settings) -> Double<f64>>,
}

impl Theory {
    pub const NONE: Self = Self {
        exact: |_, _, _| None,
        small_angle: None,
        level_energy: None,
        flip_energy: None,
        double: None,
    };
}

type Drag = fn(&Moment, usize, [f64; 2], [f64; 2]) -> State;

/// How a system is shown on a stage. What is `None` follows from its bodies.
#[derive(Clone, Copy)]
pub struct Look {
    pub twins: usize,
    pub draw: Option<fn(&Moment, &mut Drawing)>,
    /// The coordinates that put a handle nearest to a point, moving at a velocity.
    pub drag: Option<Drag>,
    pub notes: fn(&Moment) -> Notes,
}

impl Look {
    pub const USUAL: Self = Self { twins: 0, draw: None, drag: None, notes: |_| Notes::default() };
}

/// The same system in other variables, for one whose own coordinates are singular on its path.
#[derive(Clone, Copy)]
pub struct Chart {
    /// A model's lines, less the parameters, which are the system's own.
    pub text: &'static str,
    /// Whether the system's angles can go over the top.
    pub turns: bool,
    pub state: fn(&Settings, &[f64]) -> State,
    /// The coordinates of a state, given those of one that came soon before it.
    pub coordinates: fn(&Settings, &[f64], &[f64]) -> State,
}
