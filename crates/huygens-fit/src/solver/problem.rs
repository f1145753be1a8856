//! A record, and the motion that is to follow it: in one piece, or in several that are joined by
//! penalties (multiple shooting; Bock, *Recent advances in parameter identification techniques for
//! ODE*, 1983).

use super::equations::Equations;
use super::normal::Normal;
use super::trajectory::Allowance;
use crate::record::Sample;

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

/// Its unknowns are the state at each node, and then those that all pieces *share*: the equations'
/// settings, and each signal's offset.
#[derive(Clone)]
pub struct Problem<'a> {
    pub equations: &'a Equations,
    pub record: &'a [Sample],
    pub signals: Vec<Signal>,
    pub nodes: Vec<Node>,
    /// The weight of a break in each variable of the state.
    pub joints: Vec<f64>,
    /// For each shared unknown, or none: a value that it is drawn to, and with what weight.
    pub priors: Vec<[f64; 2]>,
    /// About how many radians of oscillation the record holds.
    pub phase: f64,
}

/// A problem near some value of its unknowns.
pub struct Linear {
    pub normal: Normal,
    /// The model at each sample.
    pub model: Vec<f64>,
    /// If they were asked for, its weighted slopes there along the piece's state and what is
    /// shared.
    pub slopes: Vec<f64>,
    /// The most by which a piece magnifies a change in its start, as the joints weigh that.
    pub growth: f64,
}

impl Problem<'_> {
    /// How many of the unknowns are states.
    pub fn states(&self) -> usize {
        self.nodes.len() * self.equations.order
    }

    /// How many unknowns act on a piece.
    pub fn width(&self) -> usize {
        self.equations.unknowns() + self.signals.len()
    }

    /// Where those are.
    pub fn places(&self, piece: usize) -> impl Iterator<Item = usize> + use<> {
        let (order, states) = (self.equations.order, self.states());
        (piece * order..(piece + 1) * order).chain(states..states + self.width() - order)
    }

    /// The samples of each piece.
    pub fn pieces(&self) -> impl Iterator<Item = &[Sample]> {
        let first = |piece: usize| match self.nodes.get(piece) {
            Some(node) => self.record.partition_point(|it| it.time < node.time),
            None => self.record.len(),
        };
        (0..self.nodes.len()).map(move |piece| &self.record[first(piece)..first(piece + 1)])
    }

    /// Enough for any motion that the record could show.
    pub fn allowance(&self, tolerance: f64) -> Allowance {
        // The error in phase grows as the square of the time, so thousands of swings need more
        // care.
        let excess = (self.phase / self.nodes.len() as f64 / 3000.0).clamp(1.0, 100.0);
        let steps = ((200.0 * self.phase) as usize).min(40 * self.record.len()) + 2000;
        Allowance { tolerance: tolerance / (excess * excess), steps }
    }

    /// `None` if the unknowns give no motion that can be followed.
    pub fn linearise(
        &self,
        unknowns: &[f64],
        allowance: &mut Allowance,
        keeps_slopes: bool,
    ) -> Option<Linear> {
        let (order, width, states) = (self.equations.order, self.width(), self.states());
        let (settings, offsets) = unknowns[states..].split_at(self.equations.unknowns() - order);
        let first = |i: usize| if i < states { (i / order).saturating_sub(1) * order } else { 0 };
        let mut normal = Normal::new(unknowns.len(), first);
        let (mut model, mut kept, mut growth) =
            (Vec::with_capacity(self.record.len()), Vec::new(), 0.0);
        for (piece, (node, samples)) in self.nodes.iter().zip(self.pieces()).enumerate() {
            // A piece's last unknowns are the state at the next node.
            let (mut part, mut row) = (Normal::dense(width + order), vec![0.0; width + order]);
            let next = self.nodes.get(piece + 1).filter(|next| next.is_joined);
            let end =
                next.map(|it| it.time).or(samples.last().map(|it| it.time)).unwrap_or(node.time);
            let motion =
                self.equations.motion(settings, node.time, &unknowns[piece * order..][..order]);
            let end = motion.follow(samples, end, allowance, &mut |sample, value, slopes| {
                let Signal { gain, weight } = self.signals[sample.signal];
                let value = offsets[sample.signal] + gain * value;
                row.iter_mut()
                    .zip(slopes)
                    .for_each(|(entry, slope)| *entry = weight * gain * slope);
                row[slopes.len() + sample.signal] = weight;
                part.add(&row[..width], weight * (sample.value - value));
                kept.extend_from_slice(&row[..if keeps_slopes { width } else { 0 }]);
                row[slopes.len() + sample.signal] = 0.0;
                model.push(value);
            })?;

            let mut places: Vec<usize> = self.places(piece).collect();
            places.extend(next.into_iter().flat_map(|_| self.places(piece + 1).take(order)));
            for (i, &weight) in self.joints.iter().enumerate() {
                row.fill(0.0);
                let slopes = end[order..].chunks(order).map(|along| weight * along[i]);
                row.iter_mut().zip(slopes).for_each(|(entry, slope)| *entry = slope);
                growth = (0..order).map(|j| (row[j] / self.joints[j]).abs()).fold(growth, f64::max);
                if next.is_some() {
                    row[width + i] = -weight;
                    part.add(&row, weight * (unknowns[places[width + i]] - end[i]));
                }
            }
            normal.absorb(&part, &places);
        }
        for (i, &[value, weight]) in (states..).zip(&self.priors) {
            let mut part = Normal::dense(1);
            part.add(&[weight], weight * (value - unknowns[i]));
            normal.absorb(&part, &[i]);
        }
        let is_finite = (normal.cost + normal.diagonal().iter().sum::<f64>()).is_finite();
        is_finite.then_some(Linear { normal, model, slopes: kept, growth })
    }
}
