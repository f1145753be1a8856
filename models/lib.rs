//! The files of this folder, as a crate so that they are packaged with what is built on them.

macro_rules! gallery {
    ($($name:literal)*) => {
        &[$(($name, include_str!(concat!($name, ".model")))),*]
    };
}

/// Each model's name and text, from the simplest on.
pub const MODELS: &[(&str, &str)] = gallery! {
    "triple" "rigid-double" "cart" "coupled" "clocks" "magnetic" "spherical" "foucault" "wilberforce" "atwood"
    "hoop" "duffing" "van-der-pol" "wave" "peg" "slack" "cradle" "bouncer" "escapement" "belt"
    "four-bar" "chain" "lorenz"
};
