//! A spring's tuning, from any one vocabulary.

use huygens::Tuning;
use huygens_study::internal::{self, tuning_words, unknown};
use huygens_study::{Error, Scene};

use crate::{Options, Setup};

/// The spring, or one of its presets, changed by settings that are all words of a tuning.
pub fn tuning(options: Options) -> Result<Tuning, Error> {
    let words = tuning_words(Tuning::default()).map(|(name, ..)| name);
    if let Some((name, _)) = options.settings.0.iter().find(|it| !words.contains(&&*it.0)) {
        return Err(unknown("tuning setting", name, words));
    }
    internal::tuning(&Setup { system: Scene::new("spring")?, options }.scene()?)
}
