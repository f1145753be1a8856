//! From a rough guess to a fit, by multiple shooting.
//!
//! The record is cut into pieces too short for a wrong guess, or chaos, to lead far astray. Each
//! starts where the data say, and is only loosely tied to the last. The first few are fitted, then
//! ever more, and then the ties are drawn tight.

use super::survey::Survey;
use crate::fit::record::Record;
use crate::fit::solver::{Effort, Equations, Node, Problem, Signal, descend};
use crate::fit::statistics::{mean, spread, variance};
use crate::fit::verdict::Misfit;

/// What a break at a joint weighs beside a whole piece's residuals, in the last stages.
const TIES: [f64; 2] = [5.0, 50.0];

/// How boldly a record is taken in.
#[derive(Clone, Copy)]
pub struct Pace {
    /// The length of a piece, in beats.
    beats: f64,
    /// The pieces that are fitted first, and how many times as many each later stage has.
    opening: usize,
    growth: f64,
    /// What a break weighs meanwhile.
    tie: f64,
    /// How many of the best openings are carried on.
    pub tries: usize,
}

impl Pace {
    /// The first suits signals that show the whole state. What they hide can only be carried along
    /// by the model, a piece at a time.
    pub const ALL: [Self; 3] = [
        Self { beats: 1.0, opening: 10, growth: 3.0, tie: 0.5, tries: 1 },
        Self { beats: 0.7, opening: 5, growth: 1.06, tie: 2.0, tries: 4 },
        Self { beats: 3.0, opening: 6, growth: 2.0, tie: 0.5, tries: 1 },
    ];
}

#[derive(Clone)]
pub struct Shooting<'a> {
    survey: &'a Survey,
    pace: Pace,
    /// All the nodes, of which the problem has the first.
    nodes: Vec<Node>,
    pub problem: Problem<'a>,
    pub unknowns: Vec<f64>,
    pub cost: f64,
}

impl<'a> Shooting<'a> {
    /// Fits the first pieces from a guess at the start, the settings and the
    /// offsets.
    pub fn open(
        survey: &'a Survey,
        (equations, gains): (&'a Equations, &[f64]),
        pace: Pace,
        mut unknowns: Vec<f64>,
    ) -> Option<Self> {
        let signal = |(&gain, scale): (&f64, &f64)| Signal { gain, weight: 1.0 / scale };
        let signals: Vec<Signal> = gains.iter().zip(&survey.scales).map(signal).collect();
        let (start, shared) = unknowns.split_at_mut(equations.order);
        start.copy_from_slice(&survey.state((equations, &signals), shared, 0.0, start));
        let nodes = survey.nodes(pace.beats);
        let problem = Problem {
            equations,
            record: &survey.record,
            signals,
            nodes: nodes[..1].to_vec(),
            joints: Vec::new(),
            phase: std::f64::consts::PI * survey.record.span() / survey.beat,
        };
        Self { survey, pace, nodes, problem, unknowns, cost: 0.0 }.advance(pace.opening)
    }

    /// Fits the whole record: as one motion, if one can follow it. It is given up once it does little
    /// better than the misfit of a `rival`.
    pub fn finish(mut self, rival: f64) -> Option<Self> {
        while self.problem.nodes.len() < self.nodes.len() {
            let pieces = (self.pace.growth * self.problem.nodes.len() as f64) as usize + 1;
            self = self.advance(pieces).filter(|it| it.misfit() < 0.2 * rival)?;
        }
        for tie in TIES {
            self.reweigh()?;
            self = self.descend(tie)?;
        }
        let whole = Some(self.unjoined())
            .filter(|it| it.shares().is_some_and(|it| it.iter().all(|&it| it < 0.5)));
        let whole = whole.and_then(|whole| whole.descend(0.0));
        let floor = 1e-8 * self.total();
        let mut best = whole.filter(|whole| whole.cost < 1.2 * self.cost + floor).unwrap_or(self);
        best.reweigh().map(|()| best)
    }

    /// Takes in more pieces. Each starts as near to the end of the last as the data allow.
    fn advance(mut self, pieces: usize) -> Option<Self> {
        let Problem { equations, signals, nodes, record, .. } = &mut self.problem;
        let shared = self.unknowns.split_off(nodes.len() * equations.order);
        for &node in self.nodes.iter().take(pieces).skip(nodes.len()) {
            let last = &self.unknowns[self.unknowns.len() - equations.order..];
            let motion = equations.motion(&shared, nodes[nodes.len() - 1].time, last);
            let guess = motion.at(node.time).unwrap_or(last.to_vec());
            self.unknowns.extend(self.survey.state(
                (equations, signals),
                &shared,
                node.time,
                &guess,
            ));
            nodes.push(node);
        }
        self.unknowns.extend(shared);
        let end = self.nodes.get(pieces).map_or(f64::INFINITY, |next| next.time);
        *record = &self.survey.record[..self.survey.record.partition_point(|it| it.time < end)];
        let tie = self.pace.tie;
        self.descend(tie)
    }

    fn descend(mut self, tie: f64) -> Option<Self> {
        let Problem { equations, signals, nodes, record, .. } = &self.problem;
        let states = self.unknowns[..self.problem.states()].chunks(equations.order);
        let spread =
            |i: usize| variance(&Vec::from_iter(states.clone().map(|state| state[i]))).sqrt();
        // A position and its speed vouch for each other's size, but an angle's turns do not count.
        let (n, rate) = (equations.order / 2, std::f64::consts::PI / self.survey.beat);
        let reach = |i: usize| {
            let reach = if equations.is_angle(i) { spread(i).min(1.0) } else { spread(i) };
            libm::hypot(reach, spread(n + i) / rate).max(1e-9)
        };
        let precisions =
            signals.iter().zip(&self.survey.scales).map(|(it, scale)| it.weight * scale);
        let weight = tie
            * mean(&Vec::from_iter(precisions))
            * (record.len() as f64 / nodes.len() as f64).sqrt();
        let joint = |i: usize| weight / if i < n { reach(i) } else { rate * reach(i - n) };
        self.problem.joints = (0..2 * n).map(joint).collect();
        let estimate = descend(&self.problem, self.unknowns, Effort::ROUGH)?;
        Some(Self { unknowns: estimate.unknowns, cost: estimate.cost, ..self })
    }

    /// The same with a node only after each gap.
    fn unjoined(&self) -> Self {
        let (order, mut whole) = (self.problem.equations.order, self.clone());
        whole.problem.nodes.retain(|node| !node.is_joined);
        let is_kept =
            |i: &usize| self.problem.nodes.get(i / order).is_none_or(|node| !node.is_joined);
        whole.unknowns =
            (0..self.unknowns.len()).filter(is_kept).map(|i| self.unknowns[i]).collect();
        whole
    }

    /// The weighted sum of squares that there is to explain.
    fn total(&self) -> f64 {
        let size = |signal: usize| self.problem.signals[signal].weight * self.survey.scales[signal];
        self.problem.record.iter().map(|it| size(it.signal) * size(it.signal)).sum()
    }

    /// Each signal's values and residuals.
    fn residuals(&self) -> Option<Vec<[Vec<f64>; 2]>> {
        let (record, model) =
            (self.problem.record, self.problem.predict(&self.unknowns, Effort::ROUGH.tolerance)?);
        let (values, residuals) = (record.values(), record.less(&model));
        let of_signal = |signal| [&values, &residuals].map(|all| record.select(signal, all));
        Some((0..self.problem.signals.len()).map(of_signal).collect())
    }

    /// Each signal's RMS residual, over its scale.
    fn shares(&self) -> Option<Vec<f64>> {
        let signals = self.residuals()?;
        Some(
            signals
                .iter()
                .zip(&self.survey.scales)
                .map(|([_, it], scale)| spread(it, 0.0) / scale)
                .collect(),
        )
    }

    /// Weighs each signal by its own noise.
    fn reweigh(&mut self) -> Option<()> {
        let (shares, before) = (self.shares()?, self.total());
        for ((signal, share), scale) in
            self.problem.signals.iter_mut().zip(shares).zip(&self.survey.scales)
        {
            signal.weight = 1.0 / (scale * share.clamp(1e-5, 1.0));
        }
        let factor = (self.total() / before).sqrt();
        self.problem.joints.iter_mut().for_each(|joint| *joint *= factor);
        self.cost *= factor * factor;
        Some(())
    }

    /// The cost as a share of what there is to explain.
    pub fn misfit(&self) -> f64 {
        self.cost / self.total()
    }

    /// Whether no other guess could do much better.
    pub fn is_close(&self) -> bool {
        let is_noise = |[values, residuals]: &[Vec<f64>; 2]| {
            values.len() < 5 || Misfit::new(values, residuals).is_noise()
        };
        self.misfit() < 1e-4
            || self.misfit() < 0.3 && self.residuals().is_some_and(|it| it.iter().all(is_noise))
    }
}
