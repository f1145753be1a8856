//! Scenes and maps from a line of words, as on the command line.

#![allow(dead_code, reason = "each test file uses a part of it")]

use huygens_study::map::{Axis, Map};
use huygens_study::{Model, Scene};

/// A system's name, then a preset's or `name=value` settings.
pub fn scene(line: &str) -> Scene {
    let mut words = line.split(' ').peekable();
    let mut scene = Scene::new(words.next().unwrap()).unwrap();
    if let Some(preset) = words.next_if(|word| !word.contains('=')) {
        scene.apply_preset(preset).unwrap();
    }
    scene.assign(words).unwrap();
    scene
}

/// A model's text, with `;` between its lines.
pub fn typed(text: &str) -> Scene {
    Scene::from_model(&Model::parse(&text.replace("; ", "\n")).unwrap_or_else(|it| panic!("{it}")))
}

pub fn lasting(mut scene: Scene, duration: f64) -> Scene {
    scene.set_duration(duration).unwrap();
    scene
}

pub fn column(scene: &Scene, name: &str) -> Vec<f64> {
    let index = scene.model().column_index(name).unwrap();
    scene.run().unwrap().map(|row| row.unwrap()[index]).collect()
}

pub fn last(scene: &Scene, name: &str) -> f64 {
    *column(scene, name).last().unwrap()
}

pub fn map(scene: &Scene, axes: [&str; 2], side: usize, measure: &str) -> Map {
    let [x, y] = axes.map(|text| Axis::parse(scene, text, side).unwrap());
    Map::new(scene, x, y, measure).unwrap()
}

pub fn values(map: &Map) -> Vec<f64> {
    map.compute(2, |_| ()).unwrap()
}

/// The largest magnitude, or NaN if there is one.
pub fn worst(errors: impl IntoIterator<Item = f64>) -> f64 {
    errors.into_iter().map(f64::abs).max_by(f64::total_cmp).unwrap()
}

/// A column of the rows just after each event.
pub fn events(scene: &Scene, name: &str) -> Vec<f64> {
    let events = scene.events().unwrap();
    let index = events.columns().iter().position(|it| it.name == name).unwrap();
    events.map(|row| row.unwrap()[index]).collect()
}
