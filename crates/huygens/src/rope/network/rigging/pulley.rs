//! A rope that runs through ideal pulleys: straight spans with one tension, and one equation for the
//! sum of their lengths.

use core::ops::Range;

use super::solve::Blocks;
use crate::math::matrix::Matrix;
use crate::rope::network::rows::{LinkRow, PointRow};
use crate::rope::network::{Kind, Link, Point};
use crate::snapshot::fields;

#[derive(Clone, Copy, Debug)]
pub struct Pulley<const N: usize> {
    /// All of the rope, as if it were one link. Its `ends` are the first span and one past the last.
    pub rope: Link<N>,
    pub row: LinkRow<N>,
}

fields!([const N: usize] Pulley<N> { rope; row: LinkRow::EMPTY });

impl<const N: usize> Pulley<N> {
    pub fn new(spans: Range<usize>, length: f64) -> Self {
        Self { rope: Link::new([spans.start, spans.end], length), row: LinkRow::EMPTY }
    }

    pub fn spans(&self) -> Range<usize> {
        self.rope.ends[0]..self.rope.ends[1]
    }

    /// The length of the spans, as they now lie.
    pub fn reach(&self, points: &[Point<N>], links: &[Link<N>]) -> f64 {
        links[self.spans()].iter().map(|link| link.span(points).length()).sum()
    }

    pub(super) fn guess(&mut self, give: f64, h: f64) {
        self.row.begin(&self.rope, give, h);
    }

    /// Decides whether it is taut, gives each span its μ, and returns the error in metres.
    pub fn share_tension(
        &mut self,
        (links, own): (&[Link<N>], &mut [LinkRow<N>]),
        rows: &[PointRow<N>],
        weight: f64,
        is_first: bool,
    ) -> f64 {
        let (links, own) = (&links[self.spans()], &mut own[self.spans()]);
        let (mut reach, mut inertia) = (0.0, f64::MAX);
        for (link, row) in links.iter().zip(own.iter_mut()) {
            let [a, b] = link.ends.map(|point| &rows[point]);
            let (start, end) = (row.span.length(), (row.span + b.shift - a.shift).length());
            row.rest_length = (start + (end - start) * weight).max(1e-9 * self.rope.length);
            (reach, inertia) = (reach + end, inertia.min(a.inertia).min(b.inertia));
        }
        let error = self.row.judge(&self.rope, reach, inertia, is_first);
        let tension = self.row.density * self.rope.length;
        own.iter_mut().for_each(|row| row.density = tension / row.rest_length);
        error
    }

    pub(super) fn commit(&mut self, points: &[Point<N>], links: &mut [Link<N>], h: f64) {
        self.rope.density = self.row.density;
        self.rope.run_on(h);
        for link in links[self.spans()].iter_mut().filter(|link| link.kind == Kind::Span) {
            link.length = link.span(points).length().max(1e-9 * self.rope.length);
        }
    }

    pub(super) fn calm(&mut self, own: &[LinkRow<N>], scale: f64) {
        let parting: f64 = own[self.spans()].iter().map(|row| row.excess).sum();
        self.row.excess = parting - self.rope.rate * scale;
    }

    fn is_taut(&self) -> bool {
        self.row.is_taut && !self.rope.is_cut
    }

    pub(super) fn stiffen(&self, links: &[Link<N>], own: &[LinkRow<N>], blocks: &mut Blocks<N>) {
        let spans = self.spans().filter(|_| self.is_taut());
        let ends = spans.flat_map(|span| {
            [(links[span].ends[0], -1.0, &own[span]), (links[span].ends[1], 1.0, &own[span])]
        });
        for (pushed, sign, row) in ends.clone() {
            let arm = row.arm * (sign * self.rope.length / (row.rest_length * self.row.compliance));
            blocks.push(pushed, arm * -self.row.excess);
            for (moving, sign, row) in ends.clone() {
                blocks.add(pushed, moving, Matrix::outer(arm, row.along * sign));
            }
        }
    }

    pub(super) fn tighten(
        &mut self,
        links: &[Link<N>],
        own: &mut [LinkRow<N>],
        blocks: &Blocks<N>,
    ) {
        let (links, own) = (&links[self.spans()], &mut own[self.spans()]);
        let parted = links.iter().zip(&*own).map(|(link, row)| row.along.dot(blocks.parted(link)));
        let excess = if self.is_taut() { self.row.excess + parted.sum::<f64>() } else { 0.0 };
        self.row.tightened = excess / self.row.compliance;
        let tension = self.row.tightened * self.rope.length;
        own.iter_mut().for_each(|row| row.tightened = tension / row.rest_length);
    }
}
