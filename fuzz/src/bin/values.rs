//! Values with units, and ranges of them: whatever is accepted is finite, and can be saved.

#![no_main]

use huygens_study::{Scene, catalogue, map::Axis};

libfuzzer_sys::fuzz_target!(|text: &str| {
    for system in ["spring", "driven"].map(|name| catalogue::model(name).unwrap()) {
        for setting in system.settings().iter().chain(system.dialect()) {
            assert!(setting.unit.parse(&setting.name, text).into_iter().all(f64::is_finite));
        }
        let mut scene = Scene::new(system.name()).unwrap();
        _ = Axis::parse(&scene, text, 2);
        _ = scene.assign(text.split(' '));
        Scene::from_toml(scene.to_toml().as_bytes()).unwrap();
    }
});
