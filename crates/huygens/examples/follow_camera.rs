//! A camera trails a running player by the same distance at any frame rate.

use huygens::{Error, Spring, Tuning};

fn main() -> Result<(), Error> {
    for rate in [20_u16, 60, 240] {
        let (mut camera, dt) =
            (Spring::new(Tuning::from_smooth_time(0.3)?, [0.0_f32, 2.0]), 1.0 / f32::from(rate));
        for frame in 1..=3 * rate {
            let player = [5.0 * f32::from(frame) * dt, 2.0];
            camera.follow(player, dt);
        }
        println!("{rate:3} frames a second: {:.4} m behind", 15.0 - camera.position()[0]);
    }
    Ok(())
}
