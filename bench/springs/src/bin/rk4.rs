//! The double pendulum by plain scalar RK4, as most programs draw its map. Prints each energy error.

use std::array::from_fn;
use std::f64::consts::PI;

const GRAVITY: f64 = 9.81;
const STEP: f64 = 0.001;

fn rate([angle1, angle2, speed1, speed2]: [f64; 4]) -> [f64; 4] {
    let (sin, cos) = (angle1 - angle2).sin_cos();
    let upper = -sin * speed2 * speed2 - 2.0 * GRAVITY * angle1.sin();
    let lower = sin * speed1 * speed1 - GRAVITY * angle2.sin();
    let determinant = 1.0 + sin * sin;
    [speed1, speed2, (upper - cos * lower) / determinant, (2.0 * lower - cos * upper) / determinant]
}

fn energy([angle1, angle2, speed1, speed2]: [f64; 4]) -> f64 {
    let kinetic =
        speed1 * speed1 + 0.5 * speed2 * speed2 + speed1 * speed2 * (angle1 - angle2).cos();
    kinetic - GRAVITY * (2.0 * angle1.cos() + angle2.cos())
}

fn step(state: [f64; 4]) -> [f64; 4] {
    let ahead = |slope: [f64; 4], h: f64| rate(from_fn(|i| state[i] + h * slope[i]));
    let first = rate(state);
    let second = ahead(first, 0.5 * STEP);
    let third = ahead(second, 0.5 * STEP);
    let fourth = ahead(third, STEP);
    from_fn(|i| state[i] + STEP / 6.0 * (first[i] + 2.0 * (second[i] + third[i]) + fourth[i]))
}

fn main() {
    println!("energy_error");
    let centre = |index: u32| PI * (2.0 * f64::from(index) - 31.0) / 32.0;
    for cell in 0..32 * 32 {
        let start = [centre(cell % 32), centre(cell / 32), 0.0, 0.0];
        let end = (0..10_000).fold(start, |state, _| step(state));
        println!("{:e}", (energy(end) - energy(start)).abs() / (3.0 * GRAVITY));
    }
}
