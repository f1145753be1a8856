//! Links and scene files: whatever opens is written back as a link that opens the same.

#![no_main]

use huygens_study::Scene;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for scene in [Scene::from_link(&String::from_utf8_lossy(bytes)), Scene::from_toml(bytes)]
        .into_iter()
        .flatten()
    {
        assert_eq!(Scene::from_link(&scene.to_link()).unwrap().to_link(), scene.to_link());
    }
});
