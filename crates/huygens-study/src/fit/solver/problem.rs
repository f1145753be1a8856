//! A record, and the motion that is to follow it: in one piece, or in several that are joined by
//! penalties (multiple shooting; Bock, *Recent advances in parameter identification techniques for
//! ODE*, 1983).

use super::equations::{Allowance, Equations};
use super::normal::Normal;
use crate::fit::record::Sample;

/// The data are offset + gain × a column of the model.
#[derive(Clone, Copy)]
pub struct Signal {
    pub gain: f64,
    /// What a residual is multiplied by.
    pub weight: f64,
}

/// Where a piece begins.
#[derive(Clone, Copy)]
pub struct Node {
    pub time: f64,
    /// Whether it must begin where the last one ends.
    pub is_joined: bool,
}

/// Its unknowns are the state at each node, the equations' settings, and each signal's offset.
#[derive(Clone)]
pub struct Problem<'a> {
    pub equations: &'a Equations,
    pub record: &'a [Sample],
    pub signals: Vec<Signal>,
    pub nodes: Vec<Node>,
    /// The weight of a break in each variable of the state.
    pub joints: Vec<f64>,
    /// About how many radians of oscillation the record holds.
    pub phase: f64,
}

/// Takes a piece, a sample, the model's value for it, and the slopes of that along the piece's
/// state, the settings and the offsets.
pub type Visit<'a> = &'a mut dyn FnMut(usize, &Sample, f64, &[f64]);

impl Problem<'_> {
    /// How many of the unknowns are states.
    pub fn states(&self) -> usize {
        self.nodes.len() * self.equations.order
    }

    /// Where the unknowns are that act on a piece: its state, the settings and the offsets.
    pub fn places(&self, piece: usize) -> impl Iterator<Item = usize> + use<> {
        let order = self.equations.order;
        let shared = self.equations.unknowns() - order + self.signals.len();
        (piece * order..(piece + 1) * order).chain(self.states()..self.states() + shared)
    }

    /// Enough for any motion that the record could show.
    pub fn allowance(&self, tolerance: f64) -> Allowance {
        // The error in phase grows as the square of the time, so thousands of swings need more care.
        let excess = (self.phase / self.nodes.len() as f64 / 3000.0).clamp(1.0, 100.0);
        Allowance { tolerance: tolerance / (excess * excess), steps: 40 * self.record.len() + 5000 }
    }

    /// Visits every sample, and gives the state and its slopes at the end of each piece.
    pub fn sweep(
        &self,
        unknowns: &[f64],
        allowance: &mut Allowance,
        visit: Visit,
    ) -> Option<Vec<Vec<f64>>> {
        let (order, width) = (self.equations.order, self.equations.unknowns());
        let (states, shared) = unknowns.split_at(self.states());
        let (settings, offsets) = shared.split_at(width - order);
        let (mut rest, mut row) = (self.record, vec![0.0; width + offsets.len()]);
        let follow = |(piece, node): (usize, &Node)| {
            let next = self.nodes.get(piece + 1);
            let count = rest.partition_point(|it| next.is_none_or(|next| it.time < next.time));
            let samples = rest.split_off(..count)?;
            let end = next.filter(|next| next.is_joined).map(|next| next.time);
            let end = end.or(samples.last().map(|last| last.time)).unwrap_or(node.time);
            let motion =
                self.equations.motion(settings, node.time, &states[piece * order..][..order]);
            motion.follow(samples, end, allowance, &mut |sample, value, slopes| {
                let gain = self.signals[sample.signal].gain;
                row.iter_mut().zip(slopes).for_each(|(scaled, slope)| *scaled = gain * slope);
                row[width + sample.signal] = 1.0;
                visit(piece, sample, offsets[sample.signal] + gain * value, &row);
                row[width + sample.signal] = 0.0;
            })
        };
        self.nodes.iter().enumerate().map(follow).collect()
    }

    /// The model's value at every sample.
    pub fn predict(&self, unknowns: &[f64], tolerance: f64) -> Option<Vec<f64>> {
        let (mut model, mut allowance) = (Vec::new(), self.allowance(tolerance));
        self.sweep(unknowns, &mut allowance, &mut |_, _, value, _| model.push(value))?;
        model.iter().all(|value| value.is_finite()).then_some(model)
    }

    pub fn linearise(&self, unknowns: &[f64], allowance: &mut Allowance) -> Option<Normal> {
        let (order, width) = (self.equations.order, self.equations.unknowns());
        let own = width + self.signals.len();
        // A piece's last unknowns are the state at the next node.
        let mut pieces = vec![Normal::dense(own + order); self.nodes.len()];
        let mut row = vec![0.0; own + order];
        let ends = self.sweep(unknowns, allowance, &mut |piece, sample, value, slopes| {
            let weight = self.signals[sample.signal].weight;
            row.iter_mut().zip(slopes).for_each(|(weighted, slope)| *weighted = weight * slope);
            pieces[piece].add(&row[..own], weight * (sample.value - value));
        })?;

        let first =
            |i: usize| if i < self.states() { (i / order).saturating_sub(1) * order } else { 0 };
        let mut normal = Normal::new(unknowns.len(), first);
        for (index, (mut piece, end)) in pieces.into_iter().zip(ends).enumerate() {
            let mut places: Vec<usize> = self.places(index).collect();
            if self.nodes.get(index + 1).is_some_and(|next| next.is_joined) {
                places.extend(self.places(index + 1).take(order));
                for (i, (weight, slopes)) in
                    self.joints.iter().zip(end[order..].chunks(width)).enumerate()
                {
                    row.fill(0.0);
                    row.iter_mut().zip(slopes).for_each(|(entry, slope)| *entry = weight * slope);
                    row[own + i] = -weight;
                    piece.add(&row, weight * (unknowns[places[own + i]] - end[i]));
                }
            }
            normal.absorb(&piece, &places);
        }
        (normal.cost + normal.diagonal().iter().sum::<f64>()).is_finite().then_some(normal)
    }
}
