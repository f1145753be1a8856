//! Making scenes from names, files and options.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use huygens::Tuning;
use huygens_study::internal::{self, quote, tuning_words, unknown};
use huygens_study::{Error, Integrator, Model, Scene};

/// A system of the catalogue, or what a file holds.
pub fn open(name: &str) -> Result<Scene, Error> {
    // Notepad adds an extension of its own.
    let is_model = name.to_lowercase().trim_end_matches(".txt").ends_with(".model");
    let scene = if is_model {
        Model::from_file(&read(name.as_ref(), Model::MAX_FILE_SIZE)?)
            .map(|it| Scene::from_model(&it))
    } else if name.contains(['.', '/', '\\']) && !name.contains('=') {
        Scene::from_toml(&read(name.as_ref(), Scene::MAX_FILE_SIZE)?)
    } else {
        return Scene::new(name);
    };
    scene.map_err(|error| error.within(quote(name)))
}

/// A file's bytes, up to one more than `limit`, so that its reader can refuse it at once.
pub fn read(path: &Path, limit: usize) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    let read =
        File::open(path).and_then(|file| file.take(limit as u64 + 1).read_to_end(&mut bytes));
    read.map(|_| bytes).map_err(|error| {
        Error::input(format!("cannot read {}: {error}", quote(&path.to_string_lossy())))
            .with_help("check the path")
    })
}

/// A scene's step or tolerance carries over, unless the method given has no use for it.
pub fn set_method(
    scene: &mut Scene,
    method: Option<&str>,
    step: Option<f64>,
    tolerance: Option<f64>,
) -> Result<(), Error> {
    let saved = scene.integrator();
    let name = method.unwrap_or(saved.name());
    let is_fixed = Integrator::new(name, None, None)?.step().is_some();
    let step = step.or(saved.step().filter(|_| is_fixed));
    let tolerance = tolerance.or(saved.tolerance().filter(|_| !is_fixed));
    scene.set_integrator(Integrator::new(name, step, tolerance)?);
    Ok(())
}

/// One of the spring's presets, changed by `name=value` in any one vocabulary.
pub fn tuning(preset: Option<&str>, texts: &[String]) -> Result<Tuning, Error> {
    let mut scene = Scene::new("spring")?;
    let words = tuning_words(Tuning::default()).map(|(name, ..)| name);
    for (name, _) in texts.iter().filter_map(|text| text.split_once('=')) {
        if !words.contains(&name) {
            return Err(unknown("tuning setting", name, words));
        }
    }
    if let Some(preset) = preset {
        scene.apply_preset(preset)?;
    }
    scene.assign(texts)?;
    internal::tuning(&scene)
}
