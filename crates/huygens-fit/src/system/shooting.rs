//! From a rough guess to a fit, by multiple shooting.
//!
//! The record is cut into pieces too short for a wrong guess, or chaos, to lead far astray. Each
//! starts where the data say, and is only loosely tied to the last. The first few are fitted, then
//! ever more, and then they are made one; or in chaos their ties are drawn tight.

use std::f64::consts::PI;

use super::survey::Survey;
use crate::record::Record;
use crate::solver::{Effort, Equations, Estimate, Node, Problem, Signal, descend};
use crate::statistics::{mean, spread, variance};
use crate::verdict::Misfit;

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
        Self { beats: 1.0, opening: 8, growth: 5.0, tie: 0.5, tries: 1 },
        Self { beats: 0.4, opening: 8, growth: 1.04, tie: 2.0, tries: 4 },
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
    pub estimate: Estimate,
    /// Whether it is left in pieces because one run would magnify any error.
    pub is_chaotic: bool,
}

impl<'a> Shooting<'a> {
    /// Fits the first pieces from a guess at the start, the settings and the offsets.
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
        // A few pieces leave much open. Until there are more, each guess counts as one rough row.
        let sizes = equations
            .free
            .iter()
            .map(|it| it.size)
            .chain(equations.clock.is_none().then_some(f64::INFINITY));
        let sizes =
            sizes.chain(equations.sensors.iter().map(|_| 1.0)).chain(survey.scales.iter().copied());
        let nodes = survey.nodes(pace.beats);
        let problem = Problem {
            equations,
            record: &survey.record,
            signals,
            nodes: nodes[..1].to_vec(),
            joints: Vec::new(),
            priors: shared.iter().zip(sizes).map(|(&value, size)| [value, 0.5 / size]).collect(),
            phase: PI * survey.record.span() / survey.beat,
        };
        let estimate = Estimate { unknowns, ..Estimate::default() };
        Self { survey, pace, nodes, problem, estimate, is_chaotic: false }
            .advance(pace.opening, Effort::ROUGH)
    }

    /// Fits the whole record, unless it does little better than the misfit of a `rival`.
    pub fn finish(mut self, rival: f64) -> Option<Self> {
        while self.problem.nodes.len() < self.nodes.len() {
            let pieces = (self.pace.growth * self.problem.nodes.len() as f64) as usize + 1;
            // The last stage may be a little longer, to spare one that is nearly as long.
            let is_last = self.pace.growth >= 2.0 && 3 * pieces > 2 * self.nodes.len();
            let pieces = if is_last { self.nodes.len() } else { pieces };
            self = self.advance(pieces, Effort::STAGE).filter(|it| it.misfit() < 0.2 * rival)?;
        }
        self.problem.priors.clear();
        for tie in TIES {
            self.reweigh();
            if let Some(whole) = self.as_one(1.2) {
                return Some(whole);
            }
            self = self.descend(tie, Effort::ROUGH)?;
        }
        self.reweigh();
        let (problem, unknowns) = self.unjoined();
        let run = problem.linearise(&unknowns, &mut problem.allowance(1e-3), false);
        self.is_chaotic = !run.is_some_and(|run| self.is_regular(run.growth));
        // Pieces take up what a model leaves out, and would hide that.
        Some((!self.is_chaotic).then(|| self.as_one(f64::INFINITY)).flatten().unwrap_or(self))
    }

    /// A regular motion magnifies an error no faster than time passes.
    fn is_regular(&self, growth: f64) -> bool {
        growth < 100.0 + 10.0 * self.problem.phase
    }

    /// Takes in more pieces. Each starts as near to the end of the last as the data allow.
    fn advance(mut self, pieces: usize, effort: Effort) -> Option<Self> {
        let (Problem { equations, signals, nodes, record, .. }, unknowns) =
            (&mut self.problem, &mut self.estimate.unknowns);
        let shared = unknowns.split_off(nodes.len() * equations.order);
        for &node in self.nodes.iter().take(pieces).skip(nodes.len()) {
            let last = &unknowns[unknowns.len() - equations.order..];
            // Signals that show every coordinate need no help from the model.
            let is_shown = equations.hidden().next().is_none();
            let motion =
                (!is_shown).then(|| equations.motion(&shared, nodes[nodes.len() - 1].time, last));
            let guess = motion.and_then(|motion| motion.at(node.time)).unwrap_or(last.to_vec());
            unknowns.extend(self.survey.state((equations, signals), &shared, node.time, &guess));
            nodes.push(node);
        }
        unknowns.extend(shared);
        let end = self.nodes.get(pieces).map_or(f64::INFINITY, |next| next.time);
        *record = &self.survey.record[..self.survey.record.partition_point(|it| it.time < end)];
        let tie = self.pace.tie;
        self.descend(tie, effort)
    }

    fn descend(mut self, tie: f64, effort: Effort) -> Option<Self> {
        let Problem { equations, nodes, record, .. } = &self.problem;
        let states = self.estimate.unknowns[..self.problem.states()].chunks(equations.order);
        let spread =
            |i: usize| variance(&Vec::from_iter(states.clone().map(|state| state[i]))).sqrt();
        // A position and its speed vouch for each other's size, but an angle's turns do not count.
        let (n, rate) = (equations.coordinates, PI / self.survey.beat);
        let reach = |i: usize| {
            let reach = if equations.is_angle(i) { spread(i).min(1.0) } else { spread(i) };
            libm::hypot(reach, spread(n + i) / rate).max(1e-9)
        };
        let weight =
            tie * mean(&self.precisions()) * (record.len() as f64 / nodes.len() as f64).sqrt();
        let joint = |i: usize| match i {
            _ if i < n => weight / reach(i),
            _ if i < 2 * n => weight / (rate * reach(i - n)),
            _ => weight / spread(i).max(1e-9),
        };
        self.problem.joints = (0..equations.order).map(joint).collect();
        Some(Self { estimate: descend(&self.problem, self.estimate.unknowns, effort)?, ..self })
    }

    /// The problem with a node only after each gap, and its unknowns.
    fn unjoined(&self) -> (Problem<'a>, Vec<f64>) {
        let (Problem { equations, nodes, .. }, mut problem) = (&self.problem, self.problem.clone());
        problem.nodes.retain(|node| !node.is_joined);
        let is_kept = |i: &usize| nodes.get(i / equations.order).is_none_or(|node| !node.is_joined);
        let unknowns = &self.estimate.unknowns;
        (problem, (0..unknowns.len()).filter(is_kept).map(|i| unknowns[i]).collect())
    }

    /// The fit of that, if it starts out near the data, is regular, and has at most so many `times`
    /// this misfit.
    fn as_one(&self, times: f64) -> Option<Self> {
        let (problem, unknowns) = self.unjoined();
        let estimate = descend(&problem, unknowns, Effort::STAGE.within(0.25 * self.total()))?;
        let mut whole = Self { problem, estimate, ..self.clone() };
        let is_good =
            self.is_regular(whole.estimate.growth) && whole.misfit() < times * self.misfit() + 1e-8;
        whole.reweigh();
        is_good.then_some(whole)
    }

    /// Each signal's scale, in units of its noise.
    fn precisions(&self) -> Vec<f64> {
        self.problem
            .signals
            .iter()
            .zip(&self.survey.scales)
            .map(|(it, scale)| it.weight * scale)
            .collect()
    }

    /// The weighted sum of squares that there is to explain.
    fn total(&self) -> f64 {
        let precisions = self.precisions();
        self.problem.record.iter().map(|it| precisions[it.signal] * precisions[it.signal]).sum()
    }

    /// Weighs each signal by its own noise.
    fn reweigh(&mut self) {
        let (record, before) = (self.problem.record, self.total());
        let residuals = record.less(&self.estimate.model);
        for (index, (signal, &scale)) in
            self.problem.signals.iter_mut().zip(&self.survey.scales).enumerate()
        {
            signal.weight =
                1.0 / spread(&record.select(index, &residuals), 0.0).max(1e-5 * scale).min(scale);
        }
        let factor = (self.total() / before).sqrt();
        self.problem.joints.iter_mut().for_each(|joint| *joint *= factor);
        self.estimate.cost *= factor * factor;
    }

    /// The cost as a share of what there is to explain.
    pub fn misfit(&self) -> f64 {
        self.estimate.cost / self.total()
    }

    /// Whether no other guess could do much better.
    pub fn is_close(&self) -> bool {
        let record = self.problem.record;
        let all = [record.values(), record.less(&self.estimate.model)];
        let is_noise = |signal: usize| {
            let [values, residuals] = all.each_ref().map(|all| record.select(signal, all));
            values.len() < 5 || Misfit::new(&values, &residuals).is_noise()
        };
        self.misfit() < 1e-3 || self.misfit() < 0.3 && (0..self.problem.signals.len()).all(is_noise)
    }
}
