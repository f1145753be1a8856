//! An equation as the methods see it.

/// An equation's variables, in an array or a vector.
pub trait Variables<N>: Clone + AsRef<[N]> + AsMut<[N]> {}

impl<N, S: Clone + AsRef<[N]> + AsMut<[N]>> Variables<N> for S {}

/// An equation that is worked out in place.
pub trait Rate<N, S> {
    /// Sets `rate` to the rate of change of `state` at time `t`.
    fn rate(&mut self, t: N, state: &S, rate: &mut S);
}
