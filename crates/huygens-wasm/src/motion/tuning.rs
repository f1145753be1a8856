//! Tunings, which cross as their mass, damping and stiffness.

use huygens::spring::Regime;
use huygens::{Error, Tuning};
use wasm_bindgen::prelude::*;

use crate::exchange::Report;

pub fn physical(tuning: Tuning) -> [f64; 3] {
    [tuning.mass(), tuning.damping(), tuning.stiffness()]
}

/// Every other word for a tuning. The settling time takes a search, so this is asked for apart.
#[wasm_bindgen]
pub fn tuning_describe(mass: f64, damping: f64, stiffness: f64) -> bool {
    Tuning::physical(mass, damping, stiffness).map(describe).report()
}

fn describe(tuning: Tuning) -> [f64; 13] {
    let regimes = [Regime::Undamped, Regime::Underdamped, Regime::Critical];
    [
        tuning.mass(),
        tuning.damping(),
        tuning.stiffness(),
        tuning.frequency(),
        tuning.damped_frequency(),
        tuning.damping_ratio(),
        tuning.duration(),
        tuning.bounce(),
        tuning.smooth_time(),
        tuning.half_life(),
        tuning.settle_time(),
        tuning.overshoot(),
        regimes.iter().position(|&regime| regime == tuning.regime()).unwrap_or(3) as f64,
    ]
}

/// The vocabularies are in the order of `vocabularies` in tuning.ts.
#[wasm_bindgen]
pub fn tuning_from(vocabulary: u8, speed: f64, bounciness: f64, mass: f64) -> bool {
    let make = || -> Result<Tuning, Error> {
        match vocabulary {
            0 => Tuning::physical(mass, bounciness, speed),
            1 => Tuning::from_frequency(speed, bounciness)?.with_mass(mass),
            2 => Tuning::from_duration(speed, bounciness)?.with_mass(mass),
            3 => Tuning::from_smooth_time(speed)?.with_mass(mass),
            4 => Tuning::from_half_life(speed, bounciness)?.with_mass(mass),
            5 => Tuning::from_settle_time(speed, bounciness)?.with_mass(mass),
            7 => {
                Tuning::from_frequency(Tuning::from_duration(speed, 0.0)?.frequency(), bounciness)?
                    .with_mass(mass)
            }
            _ => {
                let critical = Tuning::physical(mass, 0.0, speed)?.critically_damped().damping();
                Tuning::physical(mass, bounciness * critical, speed)
            }
        }
    };
    make().map(physical).report()
}

#[wasm_bindgen]
pub fn tuning_preset(index: usize) -> bool {
    let presets = [Tuning::SMOOTH, Tuning::SNAPPY, Tuning::BOUNCY, Tuning::WOBBLY, Tuning::GENTLE];
    physical(presets[index % presets.len()]).report()
}

/// The CSS, or nothing after an error.
#[wasm_bindgen]
pub fn tuning_css(mass: f64, damping: f64, stiffness: f64, velocity: f64) -> String {
    let mut css = String::new();
    Tuning::physical(mass, damping, stiffness)
        .and_then(|it| it.css_from(velocity))
        .map(|it| css = it.to_string())
        .report();
    css
}
