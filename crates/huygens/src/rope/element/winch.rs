//! A winch: a feed that goes as its motor plans, while the tension T that it pulls against allows.
//!
//! Every link takes a share of the feed, so the rope passes through its points. Contacts slip by that much
//! more, and T is the links' mean tension with the friction that this meets.
//!
//! ```text
//! turning    q = plan       T ≤ F
//! labouring  q is between   T = F
//! braked     q = backlash   T ≥ F
//! ```

use core::ops::Range;

use super::contact::Contact;
use super::feed::Feed;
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

/// The elements that act on a winch.
#[derive(Clone, Copy)]
pub struct Load<'a, const N: usize> {
    pub feeds: &'a [Feed],
    pub links: &'a [Stretch<N>],
    pub contacts: &'a [Contact<N>],
}

#[derive(Clone, Debug)]
pub struct Winch {
    pub node: usize,
    pub links: Range<usize>,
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

    fn resistance<const N: usize>(&self, load: Load<N>) -> f64 {
        let feeds = load.feeds.iter().filter(|it| it.node == self.node);
        let pulls = feeds.map(|it| it.share * load.links[it.link].mean_tension());
        let rubs = load.contacts.iter().map(|it| it.terms.force_on(self.node, it.force()).0[0]);
        pulls.chain(rubs).sum::<f64>() * -1_f64.copysign(self.plan[0])
    }

    /// Gives way if the stage of velocities overloads it, and returns whether it did.
    pub fn relieve<const N: usize>(&mut self, nodes: &mut [Node<N>], load: Load<N>) -> bool {
        let is_overloaded = self.is_turning() && self.resistance(load) > self.max_force;
        if is_overloaded {
            self.enter(State::Labouring, &mut nodes[self.node]);
        }
        is_overloaded
    }

    /// Changes its state if the last solve contradicts it, and returns whether it did.
    pub fn switch<const N: usize>(&mut self, nodes: &mut [Node<N>], load: Load<N>) -> bool {
        let resistance = self.resistance(load);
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
