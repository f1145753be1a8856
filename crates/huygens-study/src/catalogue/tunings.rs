//! The spring's dialect: every way to give a tuning.

use huygens::Tuning;

use super::Setting;
use crate::model::Settings;
use crate::{Error, Unit};

pub const DIALECT: &[Setting] = &[
    Setting::new("frequency", Unit::FREQUENCY, 2.0, [0.0, 10.0], "the undamped frequency"),
    Setting::new("damping_ratio", Unit::NONE, 1.0, [0.0, 3.0], "1 is critical; less rings"),
    Setting::new("duration", Unit::TIME, 0.5, [0.05, 3.0], "the undamped period, as in SwiftUI"),
    Setting::new("bounce", Unit::NONE, 0.0, [-0.9, 1.0], "0 is critical; more rings"),
    Setting::new("smooth_time", Unit::TIME, 0.2, [0.01, 2.0], "as in Unity's SmoothDamp"),
    Setting::new("half_life", Unit::TIME, 0.1, [0.01, 2.0], "as in Spring-It-On"),
    Setting::new("settle_time", Unit::TIME, 0.75, [0.05, 5.0], "to stay within 0.001 of a move"),
    Setting::new("overshoot", Unit::NONE, 0.0, [0.0, 0.9], "as a fraction of a move"),
];

type Make = fn(f64, f64) -> Result<Tuning, huygens::Error>;

/// The word for how fast, the word for how bouncy, and the constructor.
const VOCABULARIES: [(&str, &str, Make); 6] = [
    ("frequency", "damping_ratio", Tuning::from_frequency),
    ("duration", "bounce", Tuning::from_duration),
    ("duration", "damping_ratio", |duration, ratio| {
        Tuning::from_frequency(Tuning::from_duration(duration, 0.0)?.frequency(), ratio)
    }),
    ("smooth_time", "", |time, _| Tuning::from_smooth_time(time)),
    ("half_life", "damping_ratio", Tuning::from_half_life),
    ("settle_time", "overshoot", Tuning::from_settle_time),
];

pub fn of(settings: &Settings) -> Result<Tuning, Error> {
    Ok(Tuning::physical(settings["mass"], settings["damping"], settings["stiffness"])?)
}

/// Turns the dialect into damping and stiffness. A word that is left out keeps its value, except
/// that a spring which has not been tuned yet is critically damped.
pub fn translate(settings: &mut Settings, given: &[&str]) -> Result<(), Error> {
    let current = of(settings)?;
    let is_dialect = |name: &str| DIALECT.iter().any(|word| word.name == name);
    if !given.iter().any(|name| is_dialect(name)) {
        return Ok(());
    }
    let is_tuning = |name: &&str| is_dialect(name) || matches!(*name, "damping" | "stiffness");
    let words: Vec<&str> = given.iter().copied().filter(is_tuning).collect();
    let vocabulary = VOCABULARIES
        .into_iter()
        .find(|(speed, bounce, _)| words.iter().all(|word| word == speed || word == bounce));
    let tuning = match (vocabulary, words.as_slice()) {
        (Some((speed, bounce, make)), _) => {
            let is_tuned = ["damping", "stiffness"].iter().any(|name| {
                settings.model.setting(name).is_ok_and(|it| it.default != settings[name])
            });
            let bounciness = if is_tuned { current } else { Tuning::default() };
            let word = |name: &str, tuning: Tuning| match tuning_words(tuning)
                .iter()
                .find(|it| it.0 == name)
            {
                _ if words.contains(&name) => settings[name],
                word => word.map_or(0.0, |&(_, value, _)| value),
            };
            make(word(speed, current), word(bounce, bounciness))?
        }
        (None, ["stiffness", "damping_ratio"] | ["damping_ratio", "stiffness"]) => {
            settings["damping"] = settings["damping_ratio"] * current.critically_damped().damping();
            return of(settings).map(drop);
        }
        _ => {
            return Err(Error::input(format!(
                "{} are from different tunings",
                words.join(" and ")
            ))
            .with_help(
                "use one of: damping stiffness; frequency damping_ratio; duration bounce; \
                     smooth_time; half_life damping_ratio; settle_time overshoot",
            ));
        }
    };
    let tuning = tuning.with_mass(settings["mass"])?;
    (settings["damping"], settings["stiffness"]) = (tuning.damping(), tuning.stiffness());
    Ok(())
}

/// A tuning in every vocabulary: each word, its value and its unit.
pub fn tuning_words(tuning: Tuning) -> [(&'static str, f64, &'static str); 11] {
    [
        ("mass", tuning.mass(), "kg"),
        ("damping", tuning.damping(), "N·s/m"),
        ("stiffness", tuning.stiffness(), "N/m"),
        ("frequency", tuning.frequency(), "Hz"),
        ("damping_ratio", tuning.damping_ratio(), ""),
        ("duration", tuning.duration(), "s"),
        ("bounce", tuning.bounce(), ""),
        ("smooth_time", tuning.smooth_time(), "s"),
        ("half_life", tuning.half_life(), "s"),
        ("overshoot", tuning.overshoot(), ""),
        ("settle_time", tuning.settle_time(), "s"),
    ]
}
