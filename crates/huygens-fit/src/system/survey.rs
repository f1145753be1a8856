//! What the signals show by themselves: how quick they are, and roughly where the system is.

use crate::record::{Record, Sample};
use crate::solver::{Equations, Node, Normal, Signal};
use crate::statistics::{quantile, variance};

/// The fewest samples of a signal in a piece.
const LEAST_ROWS: usize = 5;

pub struct Survey {
    /// Every signal in order, with time from the first sample.
    pub record: Vec<Sample>,
    pub signals: Vec<Vec<Sample>>,
    /// About half the period of the quickest signal.
    pub beat: f64,
    /// How far each signal moves in that time, either way.
    pub scales: Vec<f64>,
}

impl Survey {
    pub fn new(signals: Vec<Vec<Sample>>) -> Self {
        let mut record = signals.concat();
        record.sort_by(|a, b| a.time.total_cmp(&b.time));
        let beat = signals.iter().map(|signal| beat(signal)).fold(f64::INFINITY, f64::min);
        let scale = |signal: &Vec<Sample>| {
            let lag = ((beat / signal.typical_step()) as usize).clamp(1, signal.len() / 2);
            let moves: Vec<f64> =
                signal.iter().zip(&signal[lag..]).map(|(a, b)| b.value - a.value).collect();
            (0.5 * variance(&moves).sqrt()).max(1e-3 * variance(&signal.values()).sqrt())
        };
        Self { record, scales: signals.iter().map(scale).collect(), signals, beat }
    }

    /// The times between a hand's letting go and its catching: where every signal is still for a
    /// while, just before or after a full swing.
    pub fn released(&self) -> [f64; 2] {
        let size = |from: f64, beats: f64| {
            let of_signal = |(signal, scale): (&Vec<Sample>, &f64)| {
                let [first, end] = [from, from + beats * self.beat]
                    .map(|at| signal.partition_point(|it| it.time < at));
                if end < first + 4 || from < 0.0 || from + beats * self.beat > signal.span() {
                    f64::NAN
                } else {
                    variance(&signal[first..end].values()) / (scale * scale)
                }
            };
            self.signals.iter().zip(&self.scales).map(of_signal).sum::<f64>().sqrt()
        };
        let span = self.record.span();
        let steps = (5.0 * span / self.beat).min(self.record.len() as f64) as usize;
        let times = (0..steps).map(|step| span * step as f64 / steps as f64);
        // Free motion can linger too, so the shorter a hold is, the stiller it must be.
        let is_held = |still: &dyn Fn(f64) -> f64, swing: f64| {
            let swing = size(swing, 2.0);
            swing > 0.5
                && [(0.7, 0.005), (2.5, 0.03)]
                    .iter()
                    .any(|it| size(still(it.0 * self.beat), it.0) < it.1 * swing)
        };
        let release = times.clone().rfind(|&it| it < 0.7 * span && is_held(&|hold| it - hold, it));
        let start = release.map_or(0.0, |time| time + 0.25 * self.beat);
        let mut later = times.filter(|&it| it > start + 0.3 * (span - start));
        let catch = later.find(|&it| is_held(&|_| it, it - 2.0 * self.beat));
        [start, catch.map_or(f64::INFINITY, |time| time - 0.5 * self.beat)]
    }

    /// Where pieces of so many `beats` begin. One that follows a long gap is left loose, since the
    /// swings in the gap cannot be counted.
    pub fn nodes(&self, beats: f64) -> Vec<Node> {
        let rows = LEAST_ROWS * self.signals.len();
        let step = self.signals.iter().map(|it| it.typical_step()).fold(0.0, f64::max);
        let mut nodes = Vec::new();
        for mut burst in
            self.record.chunk_by(|a, b| b.time - a.time < (4.0 * self.beat).max(10.0 * step))
        {
            let first = nodes.len();
            while nodes.len() == first || burst.len() >= rows {
                nodes.push(Node { time: burst[0].time, is_joined: nodes.len() > first });
                burst = &burst[burst.opening(beats * self.beat, rows).len()..];
            }
        }
        nodes
    }

    /// A signal's value and slope at a time, from a parabola through the samples near it.
    fn local(&self, signal: usize, time: f64) -> [f64; 2] {
        let samples = &self.signals[signal];
        let [from, to] = [-0.25, 0.25]
            .map(|side| samples.partition_point(|it| it.time < time + side * self.beat));
        let count = (to - from).max(LEAST_ROWS);
        let first = ((from + to).saturating_sub(count) / 2).min(samples.len() - count);
        let mut normal = Normal::dense(3);
        for sample in &samples[first..first + count] {
            let lag = sample.time - time;
            normal.add(&[1.0, lag, lag * lag], sample.value);
        }
        let best = normal.best();
        [best[0], best[1]]
    }

    /// The state near a `guess` that gives each signal its value and its slope at a time, by Gauss
    /// and Newton's method. `shared` has the settings and the offsets.
    pub fn state(
        &self,
        (equations, signals): (&Equations, &[Signal]),
        shared: &[f64],
        time: f64,
        guess: &[f64],
    ) -> Vec<f64> {
        let (n, offsets) = (equations.coordinates, &shared[shared.len() - signals.len()..]);
        let seen: Vec<[f64; 2]> =
            (0..signals.len()).map(|signal| self.local(signal, time)).collect();
        let mut state = guess.to_vec();
        for _ in 0..12 {
            let (mut normal, mut motion) =
                (Normal::dense(state.len()), equations.motion(shared, time, &state));
            for (index, (signal, [value, slope])) in signals.iter().zip(&seen).enumerate() {
                let (model, slopes) = motion.signal(index);
                let weight = signal.gain / self.scales[index];
                let row: Vec<f64> = slopes[..state.len()].iter().map(|it| weight * it).collect();
                normal.add(&row, weight * ((value - offsets[index]) / signal.gain - model));
                if row[n..].iter().all(|&by_speed| by_speed == 0.0) {
                    let speed: f64 = (0..n).map(|i| slopes[i] * state[n + i]).sum();
                    let row: Vec<f64> =
                        row[n..].iter().chain(&row[..n]).map(|it| 0.2 * self.beat * it).collect();
                    normal.add(&row, 0.2 * self.beat * weight * (slope / signal.gain - speed));
                }
            }
            // What the signals hardly show stays near the guess.
            let diagonal = normal.diagonal();
            let kin =
                |i: usize| if i < 2 * n { &diagonal[i / n * n..][..n] } else { &diagonal[2 * n..] };
            let stiffest = |i: usize| kin(i).iter().copied().fold(0.0, f64::max);
            let step = normal.factor(|i| 1e-3 * stiffest(i)).solve(normal.gradient.clone());
            let turn = (0..n).filter(|&i| equations.is_angle(i) && !equations.is_measured(i));
            let share = 0.5 / turn.map(|i| step[i].abs()).fold(0.5, f64::max);
            if !step.iter().all(|it| it.is_finite()) {
                break;
            }
            state.iter_mut().zip(&step).for_each(|(value, step)| *value += share * step);
            if normal.gain(&step) < 1e-5 {
                break;
            }
        }
        state
    }
}

/// The usual time from one turn of a signal to the next, or an eighth of it if it seldom turns.
fn beat(signal: &[Sample]) -> f64 {
    let (size, most) = (variance(&signal.values()).sqrt(), signal.span() / 8.0);
    let turns = signal.turning_points([0.01 * size, 2.0 * size]);
    let times = turns.windows(2).map(|pair| signal[pair[1]].time - signal[pair[0]].time);
    if turns.len() < 3 { most } else { quantile(times.collect(), 0.4).clamp(1e-6 * most, most) }
}
