//! A landing kicks the camera down, by one path at any frame rate.

use huygens::{Error, Spring, Tuning};

fn main() -> Result<(), Error> {
    for rate in [4_u8, 60, 240] {
        let mut recoil = Spring::new(Tuning::physical(8.0, 10.0, 100.0)?, 0.0_f64);
        recoil.add_velocity(-100.0);
        for _ in 0..rate / 4 {
            recoil.step(1.0 / f64::from(rate));
        }
        println!("{rate:3} frames a second: {:.10} after a quarter of a second", recoil.position());
    }
    Ok(())
}
