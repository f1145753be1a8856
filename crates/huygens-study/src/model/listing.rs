//! The catalogue's description of a system that has a solver of its own, and so no model's text.

use super::{Column, Motion, Pace, Preset, Setting, Settings};
use crate::{Error, Integrator};

pub type Start = fn(&Settings, Integrator, Pace) -> Result<Box<dyn Motion>, Error>;

pub struct Listing {
    pub name: &'static str,
    pub title: &'static str,
    pub summary: &'static str,
    /// As plain text, and as TeX.
    pub equations: &'static [&'static str],
    pub tex: &'static [&'static str],
    /// What to try with it.
    pub suggestions: &'static str,
    pub settings: &'static [Setting],
    pub columns: &'static [Column],
    pub presets: &'static [Preset],
    /// The columns along the x and y axes of its phase portrait.
    pub portrait: [&'static str; 2],
    pub start: Start,
}
