//! A block on a spring is thrown upwards, and settles where the spring holds its weight.

use huygens::{Error, Spring, Tuning};

fn main() -> Result<(), Error> {
    let tuning = Tuning::physical(15.0, 10.0, 100.0)?;
    let mut block = Spring::new(tuning, 0.0_f64).with_force(-100.0)?.with_velocity(50.0)?;
    block.set_rest_tolerance(0.01)?;
    while !block.is_at_rest() {
        println!("{:5.1} s  {block}", block.elapsed());
        block.step(1.0);
    }
    println!("\n{block:#}");
    Ok(())
}
