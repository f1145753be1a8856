//! Measurement files: each is refused, or gives finite figures.

#![no_main]

use huygens_fit::{Data, Request, Subject};
use huygens_study::Scene;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(data) = Data::read(bytes) else { return };
    let mut request = Request::new(match bytes.len() % 5 {
        0 => Subject::Spring,
        1 => Subject::Pendulum,
        2 => Subject::Periods,
        4 => Subject::Resonance,
        _ => Subject::System(Scene::new("damped").unwrap().into()),
    });
    request.free.extend((bytes.len() % 5 == 3).then(|| "length".into()));
    match request.fit(&data) {
        Ok(findings) => assert!(findings.figures().iter().all(|figure| figure.value.is_finite())),
        Err(_) => drop(request.preview(&data)),
    }
});
