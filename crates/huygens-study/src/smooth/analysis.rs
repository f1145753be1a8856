//! Every tool for smooth systems, behind one interface that hides their types.

use std::marker::PhantomData;

use super::{Moment, Path, Smooth};
use crate::catalogue::Model;
use crate::chaos::section::{self, Cutter};
use crate::chaos::{Spectrum, resonance, spectrum};
use crate::map::{self, Cells, Map};
use crate::motion::{Motion, Pace};
use crate::settings::Settings;
use crate::{Error, Integrator, Scene};

/// Makes a [`Smooth`] system a [`Model`].
pub struct Equation<S, const D: usize>(PhantomData<S>);

impl<S, const D: usize> Equation<S, D> {
    pub const MODEL: Self = Self(PhantomData);
}

/// What can be asked of any smooth system, whatever its size.
pub trait Analysis: Sync {
    /// The settings that start its coordinates.
    fn coordinates(&self) -> &'static [&'static str];
    fn angles(&self) -> usize;
    fn drive(&self) -> Option<[&'static str; 2]>;
    fn level_energy(&self, settings: &Settings) -> Option<f64>;
    fn fill(&self, map: &Map, cells: Cells) -> Result<(), Error>;
    fn fill_exponents(&self, map: &Map, cells: Cells) -> Result<(), Error>;
    fn cutter(&self, settings: &Settings, integrator: Integrator) -> Result<Cutter, Error>;
    fn spectrum(&self, scene: &Scene, progress: &mut dyn FnMut(f64)) -> Result<Spectrum, Error>;
    fn settle(
        &self,
        settings: &mut Settings,
        integrator: Integrator,
        periods: [usize; 2],
    ) -> Result<f64, Error>;
}

impl<S: Smooth<D, Equation<f64>: Send>, const D: usize> Model for Equation<S, D> {
    fn start(
        &self,
        settings: &Settings,
        integrator: Integrator,
        pace: Pace,
    ) -> Result<Box<dyn Motion>, Error> {
        Ok(Box::new(Path::<S, D>::new(Moment::start(settings), integrator, pace)?))
    }

    fn analysis(&self) -> Option<&dyn Analysis> {
        Some(self)
    }
}

impl<S: Smooth<D, Equation<f64>: Send>, const D: usize> Analysis for Equation<S, D> {
    fn coordinates(&self) -> &'static [&'static str] {
        S::COORDINATES
    }

    fn angles(&self) -> usize {
        S::ANGLES
    }

    fn drive(&self) -> Option<[&'static str; 2]> {
        S::DRIVE
    }

    fn level_energy(&self, settings: &Settings) -> Option<f64> {
        S::level_energy(settings)
    }

    fn fill(&self, map: &Map, cells: Cells) -> Result<(), Error> {
        S::fill(map, cells)
    }

    fn fill_exponents(&self, map: &Map, cells: Cells) -> Result<(), Error> {
        map::fill_exponents::<S, D>(map, cells)
    }

    fn cutter(&self, settings: &Settings, integrator: Integrator) -> Result<Cutter, Error> {
        section::cutter::<S, D>(settings, integrator)
    }

    fn spectrum(&self, scene: &Scene, progress: &mut dyn FnMut(f64)) -> Result<Spectrum, Error> {
        spectrum::measure::<S, D>(scene, progress)
    }

    fn settle(
        &self,
        settings: &mut Settings,
        integrator: Integrator,
        periods: [usize; 2],
    ) -> Result<f64, Error> {
        resonance::settle::<S, D>(settings, integrator, periods)
    }
}
