//! A chain's frames and ticks: what moves it from outside, and what it does when a step fails.

use super::newton::Step;
use super::{Chain, Path};
use crate::error::Error;
use crate::math::vector::Vector;
use crate::rope::frame::Frame;
use crate::rope::glide::Glide;

/// φ for many links.
const WEIGHT: f64 = 0.7;
/// The shortest step is this many times shorter than a tick.
const SLICES: u32 = 16;
/// The most sweeps for one try at a step, twice as many for a last try, and the sweeps after which
/// the rest of a tick is one last try.
const STEP_SWEEPS: u32 = 10;
const TICK_SWEEPS: u64 = 190;
/// The seconds of calm before it sleeps.
const SLEEP_DELAY: f64 = 1.0;

impl<const N: usize> Chain<N> {
    pub fn advance(&mut self, dt: f64) -> Result<(), Error> {
        let Some(frame) = Frame::take(&mut self.clock, dt)? else { return Ok(()) };
        self.begin_frame(frame);
        for (tick, share) in frame.shares().enumerate() {
            self.aim(share);
            if !self.is_asleep() {
                self.tick();
            }
            let recency = 1.0 / (tick + 1) as f64;
            for node in &mut self.nodes {
                node.frame_pull = node.frame_pull.towards(node.pull, recency);
            }
        }
        self.nodes.iter_mut().filter_map(|node| node.pin.as_mut()).for_each(Glide::end);
        self.loads.iter_mut().for_each(|load| load.path.from = load.path.to);
        self.obstacles.iter_mut().for_each(|obstacle| obstacle.path.from = obstacle.path.to);
        self.draw();
        Ok(())
    }

    pub fn is_asleep(&self) -> bool {
        self.calm >= SLEEP_DELAY
    }

    pub fn wake(&mut self) {
        self.calm = 0.0;
    }

    /// Sets the goals of pins and colliders, and moves the loads, for `share` of the frame.
    fn aim(&mut self, share: f64) {
        for node in &mut self.nodes {
            node.previous = node.position;
            if let Some(pin) = &node.pin {
                node.goal = pin.at(share);
            }
        }
        for obstacle in &mut self.obstacles {
            let (Path { from, to }, ends) = (obstacle.path, obstacle.now.ends);
            obstacle.goal = [0, 1].map(|end| from[end].towards(to[end], share));
            let [a, b] = [0, 1].map(|end| (obstacle.goal[end] - ends[end]).length());
            obstacle.travel = a.max(b);
        }
        for index in 0..self.loads.len() {
            let Path { from, to } = self.loads[index].path;
            self.walk(index, from + (to - from) * share);
        }
    }

    /// Moves a load, which brings its momentum to the points that it steps onto.
    pub fn walk(&mut self, index: usize, place: f64) {
        let load = self.loads[index];
        if place == load.place {
            return;
        }
        let velocity = self.sample(load.place, |node| node.velocity);
        self.loads[index].place = place;
        self.reweigh(index, velocity);
    }

    fn tick(&mut self) {
        let tick = self.clock.step();
        let reeled = self.reel.map_or(self.length, |(target, speed)| {
            target.max(self.length - speed * tick).min(self.length + speed * tick)
        });
        let reel_speed = (reeled - self.length) / (tick * self.links() as f64);
        self.nodes.iter_mut().for_each(|node| node.pull = Vector::ZERO);

        let (mut left, mut slices, limit) = (SLICES, SLICES, self.sweeps + TICK_SWEEPS);
        while left > 0 {
            let is_spent = self.sweeps >= limit;
            slices = if is_spent { left } else { slices.min(left) };
            let is_last_try = is_spent || slices == 1;
            let share = f64::from(slices) / f64::from(SLICES);
            let weight = match self.links() {
                _ if is_spent || slices <= 2 => 1.0,
                1 => 0.5,
                _ => WEIGHT,
            };
            let part = f64::from(slices) / f64::from(left);
            let step = Step { duration: tick * share, weight, part, reel_speed };
            if self.attempt(step, STEP_SWEEPS << u32::from(is_last_try), is_last_try) {
                self.commit(step, share);
                if is_last_try {
                    self.lend_length();
                }
            } else if is_last_try {
                self.trail(step);
            } else {
                slices /= 2;
                continue;
            }
            left -= slices;
        }

        self.length = reeled;
        self.reel = self.reel.filter(|&(target, _)| target != reeled);
        self.break_weakest();
        self.consider_sleep(tick);
    }

    /// The last resort: each point coasts, and is then drawn after its neighbour on the side of
    /// the first pin. Nothing gains speed by it.
    fn trail(&mut self, step: Step) {
        self.guess(step);
        let (h, leader) = (step.duration, self.pins().next().map_or(0, |(index, _)| index));
        let outwards = (leader..self.links()).map(|link| (link, link, link + 1));
        for (link, ahead, behind) in
            outwards.chain((0..leader).rev().map(|link| (link, link + 1, link)))
        {
            let [link, ahead, node] = [link, ahead, behind].map(|index| self.nodes[index]);
            if !link.is_cut && node.pin.is_none() {
                let span = (node.position - ahead.position) + (node.shift - ahead.shift);
                self.nodes[behind].shift += span.at_most(link.rest_length) - span;
            }
        }
        for (near, contacts) in self.contacts.iter().enumerate() {
            for contact in contacts.all() {
                let touching =
                    self.nodes[near..].iter_mut().take(1 + usize::from(contact.share > 0.0));
                for node in touching.filter(|node| node.pin.is_none()) {
                    node.shift -=
                        contact.normal * (contact.gap + contact.normal.dot(node.shift)).min(0.0);
                }
            }
        }
        for node in &mut self.nodes {
            node.position += node.shift;
            node.velocity = (node.shift * (1.0 / h)).at_most(node.velocity.length());
        }
        self.advance_outside(step);
        self.lend_length();
    }

    fn break_weakest(&mut self) {
        if self.breaking_tension.is_finite() {
            let tensions = (0..self.links()).map(|link| (link, self.tension(link)));
            if let Some((link, tension)) = tensions.max_by(|a, b| a.1.total_cmp(&b.1))
                && tension > self.breaking_tension
            {
                self.cut(link);
            }
        }
    }

    pub fn tension(&self, link: usize) -> f64 {
        let (node, next) = (&self.nodes[link], &self.nodes[link + 1]);
        let is_pulling = node.pull.dot(next.position - node.position) > 0.0;
        if is_pulling { node.pull.length() } else { 0.0 }
    }

    /// Only a rope in balance stays slow for a whole second: the top of a swing is over sooner.
    fn consider_sleep(&mut self, tick: f64) {
        let speed = self.sleep_speed * self.length.min(1.0);
        let is_slow = |node: &super::Node<N>| {
            let moved = node.position - node.previous;
            node.velocity.dot(node.velocity).max(moved.dot(moved) / (tick * tick)) < speed * speed
        };
        let is_calm = self.reel.is_none()
            && self.nodes.iter().all(is_slow)
            && (self.pins().next().is_some() || self.gravity == Vector::ZERO || self.is_touching());
        self.calm = if is_calm { self.calm + tick } else { 0.0 };
        if self.is_asleep() {
            self.nodes.iter_mut().for_each(|node| node.velocity = Vector::ZERO);
        }
    }
}
