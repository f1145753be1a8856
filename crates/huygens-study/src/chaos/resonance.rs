//! The resonance curve, swept both ways.

use std::f64::consts::PI;

use super::check_size;
use super::section::drive_period;
use crate::map::Axis;
use crate::settings::Settings;
use crate::smooth::{Moment, Path, Smooth};
use crate::{Error, Integrator, Scene};

/// The steady amplitude at each value of a setting, usually the drive's frequency.
///
/// Each value starts from where the one before left off, as when a dial is turned slowly. Where
/// two amplitudes are possible, the sweeps up and down take different ones.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Resonance {
    /// The setting's values.
    pub x: Vec<f64>,
    /// Half of the angle's range, or π if it goes round, as the setting rises.
    pub up: Vec<f64>,
    /// The same as the setting falls.
    pub down: Vec<f64>,
}

impl Resonance {
    /// The name of the setting for a system's drive frequency, or why it has no resonance curve.
    pub fn frequency_setting(scene: &Scene) -> Result<&'static str, Error> {
        let drive = scene.system().analysis("resonance")?.drive();
        drive.map(|[_, frequency]| frequency).ok_or_else(|| {
            Error::input(format!("{} has no drive frequency to sweep", scene.system().name))
                .with_help("choose a driven system")
        })
    }

    /// At each value on the axis, ends included, waits `skip` drive periods and measures over
    /// `count`. `progress` is told the fraction that is done.
    pub fn sweep(
        scene: &Scene,
        axis: Axis,
        skip: usize,
        count: usize,
        mut progress: impl FnMut(f64),
    ) -> Result<Self, Error> {
        let (frequency, analysis) =
            (Self::frequency_setting(scene)?, scene.system().analysis("resonance")?);
        let integrator = scene.adaptive("resonance curve")?;
        check_size(axis.len().saturating_mul(2), skip, count)?;
        for end in axis.range() {
            drive_period(&scene.varied(axis.name(), end)?, frequency)?;
        }
        let mut x: Vec<f64> = (0..axis.len()).map(|index| axis.node(index)).collect();
        x.sort_by(f64::total_cmp);
        let (mut scene, mut amplitudes) = (scene.clone(), Vec::new());
        for &value in x.iter().chain(x.iter().rev()) {
            scene.settings = scene.varied(axis.name(), value)?;
            amplitudes.push(analysis.settle(&mut scene.settings, integrator, [skip, count])?);
            progress(amplitudes.len() as f64 / (2 * x.len()) as f64);
        }
        let down = amplitudes.split_off(x.len()).into_iter().rev().collect();
        Ok(Self { x, up: amplitudes, down })
    }
}

/// The amplitude over `count` drive periods after `skip`. Leaves the settings starting where it
/// ended, which is in step with the drive.
pub(crate) fn settle<S: Smooth<D>, const D: usize>(
    settings: &mut Settings,
    integrator: Integrator,
    [skip, count]: [usize; 2],
) -> Result<f64, Error> {
    let Some([_, frequency]) = S::DRIVE else { return Ok(0.0) };
    let (period, pace) = drive_period(settings, frequency)?;
    let (from, until) = (skip as f64 * period, (skip + count) as f64 * period);
    let mut path = Path::new(Moment::<S, D>::start(settings), integrator, pace)?;
    path.advance_to(from)?;
    let (mut lowest, mut highest) = (path.now.state[0], path.now.state[0]);
    loop {
        let step = path.segment();
        let turn = |sign: f64| step.find_event(from, until, |_, state| sign * state[D / 2]);
        for time in [turn(1.0), turn(-1.0), Some(step.end.min(until))].into_iter().flatten() {
            let angle = step.at(time)[0];
            (lowest, highest) = (lowest.min(angle), highest.max(angle));
        }
        if step.end >= until {
            break;
        }
        path.step()?;
    }
    path.advance_to(until)?;
    for (name, value) in S::COORDINATES.iter().zip(path.now.coordinates) {
        settings[name] = value;
    }
    Ok((0.5 * (highest - lowest)).min(PI))
}
