//! Model files: whatever is read can be shown, linked and run.

#![no_main]

use huygens_study::{Model, Scene};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(model) = Model::from_file(bytes) else { return };
    assert_eq!(model.equations().is_empty(), model.tex().is_empty());
    let mut scene = Scene::from_model(&model);
    assert_eq!(Scene::from_link(&scene.to_link()).unwrap().to_link(), scene.to_link());
    scene.set_duration(0.05).unwrap();
    assert!(scene.run().into_iter().flatten().flatten().flatten().all(f64::is_finite));
});
