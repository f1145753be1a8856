//! Measurement files: each is refused, or gives finite figures.

#![no_main]

use huygens_study::fit::{Fit, Model, Options};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let model = if bytes.len().is_multiple_of(2) { Model::Spring } else { Model::Pendulum };
    if let Ok(fit) = Fit::read(bytes, &Options::new(model)) {
        assert!(fit.report().figures.iter().all(|figure| figure.value.is_finite()));
    }
});
