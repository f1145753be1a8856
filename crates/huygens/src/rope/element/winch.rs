//! A winch: a feed that goes as its motor plans, while the strand's mean tension T allows.
//!
//! ```text
//! turning    q = plan       T ≤ F
//! labouring  q is between   T = F
//! braked     q = backlash   T ≥ F
//! ```

use core::ops::Range;

use super::stretch::Stretch;
use super::{Node, scalar};
use crate::math::vector::Vector;
use crate::rope::network::Motor;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum State {
    Turning,
    Labouring,
    Braked,
}

#[derive(Clone, Debug)]
pub struct Winch {
    pub node: usize,
    links: Range<usize>,
    /// The change in length that the motor plans, and its speed then.
    plan: [f64; 2],
    /// The q at which its brake bites.
    backlash: f64,
    max_force: f64,
    state: State,
    changes: u8,
}

impl Winch {
    pub fn new<const N: usize>(
        (node, nodes): (usize, &mut [Node<N>]),
        links: Range<usize>,
        plan: [f64; 2],
        max_force: f64,
        motor: Motor,
    ) -> Self {
        let backlash = motor.backlash.copysign(-plan[0]);
        let mut winch =
            Self { node, links, plan, backlash, max_force, state: State::Turning, changes: 0 };
        winch.enter(
            match (motor.is_stalled, backlash == 0.0) {
                (false, _) => State::Turning,
                (true, false) => State::Labouring,
                (true, true) => State::Braked,
            },
            &mut nodes[node],
        );
        winch
    }

    fn enter<const N: usize>(&mut self, state: State, node: &mut Node<N>) {
        self.state = state;
        match state {
            State::Turning => node.hold(scalar(self.plan[0]), scalar(self.plan[1])),
            State::Braked => node.hold(scalar(self.backlash), Vector::ZERO),
            State::Labouring => {
                (node.is_held, node.load) = (false, scalar(self.max_force.copysign(self.plan[0])));
            }
        }
    }

    pub fn is_turning(&self) -> bool {
        self.state == State::Turning
    }

    fn resistance<const N: usize>(&self, links: &[Stretch<N>]) -> f64 {
        let tensions = links[self.links.clone()].iter().map(Stretch::mean_tension);
        tensions.sum::<f64>() / self.links.len() as f64 * -1_f64.copysign(self.plan[0])
    }

    /// Gives way if the stage of velocities overloads it, and returns whether it did.
    pub fn relieve<const N: usize>(&mut self, nodes: &mut [Node<N>], links: &[Stretch<N>]) -> bool {
        let is_overloaded = self.is_turning() && self.resistance(links) > self.max_force;
        if is_overloaded {
            self.enter(State::Labouring, &mut nodes[self.node]);
        }
        is_overloaded
    }

    /// Changes its state if the last solve contradicts it, and returns whether it did.
    pub fn switch<const N: usize>(&mut self, nodes: &mut [Node<N>], links: &[Stretch<N>]) -> bool {
        let resistance = self.resistance(links);
        let done = nodes[self.node].shift.0[0] / self.plan[0];
        let state = match self.state {
            State::Turning if resistance > self.max_force => State::Labouring,
            // One that cannot make up its mind stays braked.
            State::Braked if resistance < self.max_force && self.changes < 6 => State::Labouring,
            State::Labouring if done > 1.0 => State::Turning,
            State::Labouring if done < self.backlash / self.plan[0] || self.changes >= 6 => {
                State::Braked
            }
            _ => return false,
        };
        self.changes += 1;
        self.enter(state, &mut nodes[self.node]);
        true
    }
}
