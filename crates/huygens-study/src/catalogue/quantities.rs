//! Settings that the ropes, lamps and grapples share.

use std::f64::consts::{FRAC_PI_3, PI};

use super::Setting;
use crate::Unit;

pub const LENGTH: Setting =
    Setting::new("length", Unit::LENGTH, 1.0, [0.1, 5.0], "pivot to bob, L");
pub const GRAVITY: Setting =
    Setting::new("gravity", Unit::ACCELERATION, huygens::GRAVITY, [0.0, 30.0], "gravity, g");
pub const MASS: Setting = Setting::new("mass", Unit::MASS, 1.0, [0.1, 10.0], "the bob's mass, m");
pub const DAMPING: Setting =
    Setting::new("damping", Unit::RATE, 0.2, [0.0, 8.0], "drag in proportion to speed, b");
pub const ANGLE: Setting =
    Setting::new("angle", Unit::ANGLE, FRAC_PI_3, [-PI, PI], "the start, from straight down")
        .start();
