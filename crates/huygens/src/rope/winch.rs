//! What a winch can do.

use super::bounds::{amount, size};
use super::network::Network;
use crate::error::Error;
use crate::math::Real;

/// The limits of a winch, for `reel_with`.
///
/// ```
/// use huygens::rope::{Rope, Winch};
///
/// let mut rope = Rope::<2>::new([0.0, 0.0], [0.0, -6.0], 20)?;
/// rope.set_end_mass(1000.0)?;
/// rope.reel_with(4.0, 0.5, Winch::new().with_max_force(8000.0).with_acceleration(1.0));
/// rope.step(0.25);
/// assert!(rope.is_stalled());
/// # Ok::<(), huygens::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Winch {
    max_force: Option<f64>,
    acceleration: f64,
}

impl Default for Winch {
    fn default() -> Self {
        Self { max_force: None, acceleration: 3.0 }
    }
}

impl Winch {
    /// A winch that speeds up and brakes at 3 m/s². It pulls with up to 100 times the weight of the rope
    /// and all that it carries, but over 20 kN with no more than 5 times.
    pub fn new() -> Self {
        Self::default()
    }

    /// The same winch, which stalls at this tension, in newtons. Its brake then holds any load.
    #[must_use]
    pub fn with_max_force(self, max_force: impl Real) -> Self {
        Self { max_force: Some(max_force.into()), ..self }
    }

    /// The same winch, which speeds up and brakes at this many m/s².
    #[must_use]
    pub fn with_acceleration(self, acceleration: impl Real) -> Self {
        Self { acceleration: acceleration.into(), ..self }
    }

    /// Has it wind a strand to `length` at `speed`.
    pub(super) fn start<const N: usize>(
        self,
        network: &mut Network<N>,
        strand: usize,
        [length, speed]: [f64; 2],
    ) -> Result<(), Error> {
        let (length, speed) = (size("length", length)?, amount("speed", speed)?);
        let max_force = self.max_force.map(|it| size("max_force", it)).transpose()?;
        if network.strands[strand].reel(
            length,
            speed,
            size("acceleration", self.acceleration)?,
            max_force,
        ) {
            network.wake();
        }
        Ok(())
    }
}
