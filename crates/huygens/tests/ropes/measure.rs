//! What the tests measure with.

pub const FRAME: f64 = 1.0 / 60.0;

pub fn norm<const N: usize>(vector: [f64; N]) -> f64 {
    distance(vector, [0.0; N])
}

pub fn distance<const N: usize>(a: [f64; N], b: [f64; N]) -> f64 {
    (0..N).map(|axis| (a[axis] - b[axis]).powi(2)).sum::<f64>().sqrt()
}

pub fn cross([a, b, c]: [f64; 3], [x, y, z]: [f64; 3]) -> [f64; 3] {
    [b * z - c * y, c * x - a * z, a * y - b * x]
}

pub fn rotate([x, y, z, w]: [f64; 4], vector: [f64; 3]) -> [f64; 3] {
    let once = cross([x, y, z], vector);
    let twice = cross([x, y, z], once);
    [0, 1, 2].map(|axis| vector[axis] + 2.0 * (w * once[axis] + twice[axis]))
}

pub fn compose([a, b, c, d]: [f64; 4], [x, y, z, w]: [f64; 4]) -> [f64; 4] {
    let [i, j, k] = cross([a, b, c], [x, y, z]);
    [d * x + w * a + i, d * y + w * b + j, d * z + w * c + k, d * w - a * x - b * y - c * z]
}

/// The quaternion that turns about a vector by its length.
pub fn turn(by: [f64; 3]) -> [f64; 4] {
    let angle = norm(by).max(1e-300);
    let [x, y, z] = by.map(|part| part * (0.5 * angle).sin() / angle);
    [x, y, z, (0.5 * angle).cos()]
}

/// The frequency of samples `step` seconds apart, from their first few rises through zero.
pub fn frequency(samples: &[f64], step: f64) -> f64 {
    let rises = samples.windows(2).enumerate().filter(|(_, it)| it[0] < 0.0 && it[1] >= 0.0);
    let times: Vec<f64> = rises.map(|(index, it)| index as f64 + it[0] / (it[0] - it[1])).collect();
    2.0 / ((times[3] - times[1]) * step)
}

#[track_caller]
pub fn assert_near(value: f64, expected: f64, tolerance: f64) {
    assert!((value - expected).abs() <= tolerance, "{value} is not {expected} ± {tolerance}");
}
