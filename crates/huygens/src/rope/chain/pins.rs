//! What the pins' moves mean for the points between them.

use core::array::from_fn;

use super::{Chain, Node};
use crate::math::vector::Vector;
use crate::rope::frame::Frame;
use crate::rope::glide::Glide;

impl<const N: usize> Chain<N> {
    /// The pinned points, in order, and where each is heading.
    pub fn pins(&self) -> impl Iterator<Item = (usize, &Glide<N>)> {
        self.nodes.iter().enumerate().filter_map(|(index, node)| Some((index, node.pin.as_ref()?)))
    }

    /// The velocity of whatever carries the rope: the mean of its pins'.
    pub fn carrier_velocity(&self) -> Vector<N> {
        let share = 1.0 / self.pins().count() as f64;
        self.pins().fold(Vector::ZERO, |sum, (_, pin)| sum + pin.velocity() * share)
    }

    /// Moves the whole rope, and the places that its pins are heading for.
    pub fn carry(&mut self, by: Vector<N>) {
        for node in &mut self.nodes {
            node.position += by;
            node.previous += by;
            node.drawn += by;
            node.pin.iter_mut().for_each(|pin| pin.carry(by));
        }
    }

    /// Plans the pins' paths, and takes the rope past the part of a long frame that was dropped.
    /// Otherwise a pin would cover all of that frame's distance in a short time.
    pub(super) fn begin_frame(&mut self, frame: Frame) {
        let (mut first, mut is_deformed) = (None, false);
        let leap = |pin: &mut Glide<N>, _| {
            let [by, boost] = pin.begin(frame);
            is_deformed |= (by - *first.get_or_insert(by)).length() > 1e-9;
            [by, boost]
        };
        self.spread(leap, |node, [by, boost]| {
            node.position += by;
            node.velocity += boost;
        });
        if is_deformed {
            self.lend_length();
        }
    }

    /// Interpolates between the last two ticks. That runs a tick late, so each pin's lead is
    /// shared among its neighbours, and no gap opens between a rope and its carrier.
    pub fn draw(&mut self) {
        let fraction = self.clock.fraction();
        for node in &mut self.nodes {
            node.drawn = node.previous.towards(node.position, fraction);
        }
        self.spread(
            |pin, drawn| [pin.from - drawn],
            |node, [lead]| node.drawn = node.pin.map_or(node.drawn + lead, |pin| pin.from),
        );
    }

    /// Gives each point its share of what the pins on either side give, from their paths and the
    /// places where they are drawn.
    fn spread<const K: usize>(
        &mut self,
        mut give: impl FnMut(&mut Glide<N>, Vector<N>) -> [Vector<N>; K],
        take: impl Fn(&mut Node<N>, [Vector<N>; K]),
    ) {
        let (nothing, mut last) = ([Vector::ZERO; K], None);
        for index in 0..self.nodes.len() {
            let Node { pin: Some(pin), drawn, .. } = &mut self.nodes[index] else { continue };
            let given = give(pin, *drawn);
            let (start, earlier) = last.map_or((0, given), |(pin, given)| (pin + 1, given));
            if given != nothing || earlier != nothing {
                let count = (index + 1 - start) as f64;
                for (passed, node) in self.nodes[start..=index].iter_mut().enumerate() {
                    let share = (passed + 1) as f64 / count;
                    take(node, from_fn(|k| earlier[k].towards(given[k], share)));
                }
            }
            last = Some((index, given));
        }
        if let Some((pin, given)) = last.filter(|(_, given)| *given != nothing) {
            let joined = self.nodes[pin..].iter().take_while(|node| !node.is_cut).count();
            self.nodes[pin + 1..][..joined].iter_mut().for_each(|node| take(node, given));
        }
    }
}
