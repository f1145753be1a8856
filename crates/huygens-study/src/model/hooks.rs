//! What a built-in model knows beyond its text. The tests hold each hook to that text.

use huygens::internal::{Double, Oscillator};

use super::{Column, Moment, Notes, Rule, Setting, Settings, State};
use crate::Error;
use crate::drawing::Drawing;

type Complete = fn(&mut Settings, &[&str]) -> Result<(), Error>;
type Drag = fn(&Moment, usize, [f64; 2], [f64; 2]) -> State;

#[derive(Clone, Copy)]
pub struct Hooks {
    /// The columns between `t` and `energy`, in place of the usual ones. The starting values are
    /// then those among them.
    pub columns: Option<&'static [Column]>,
    /// If given, each setting's sign follows its slider's, with these exceptions.
    pub rules: Option<&'static [(&'static str, Rule)]>,
    pub dialect: &'static [Setting],
    /// Translates the dialect among the names given, and checks settings against each other.
    pub complete: Option<Complete>,
    pub twins: usize,
    pub chart: Option<Chart>,
    /// The state some seconds after another, where there is a closed form.
    pub exact: fn(&Settings, &[f64], f64) -> Option<State>,
    pub small_angle: Option<fn(&Settings) -> Oscillator>,
    /// The energy with every rod held level.
    pub level_energy: Option<fn(&Settings) -> f64>,
    /// The least energy with which any angle can pass the top.
    pub flip_energy: Option<fn(&Settings) -> f64>,
    /// The constants for the double pendulum's tuned kernel.
    pub double: Option<fn(&Settings) -> Double<f64>>,
    pub draw: Option<fn(&Moment, &mut Drawing)>,
    /// The coordinates that put a handle nearest to a point, moving at a velocity.
    pub drag: Option<Drag>,
    pub notes: fn(&Moment) -> Notes,
}

impl Hooks {
    pub const NONE: Self = Self {
        columns: None,
        rules: None,
        dialect: &[],
        complete: None,
        twins: 0,
        chart: None,
        exact: |_, _, _| None,
        small_angle: None,
        level_energy: None,
        flip_energy: None,
        double: None,
        draw: None,
        drag: None,
        notes: |_| Notes::default(),
    };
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
