//! An equation as the methods see it.

/// An equation's variables, in an array or a vector.
pub trait Variables: Clone + AsRef<[f64]> + AsMut<[f64]> {}

impl<S: Clone + AsRef<[f64]> + AsMut<[f64]>> Variables for S {}

/// An equation that is worked out in place.
pub trait Rate<S> {
    /// Sets `rate` to the rate of change of `state` at time `t`.
    fn rate(&mut self, t: f64, state: &S, rate: &mut S);
}
