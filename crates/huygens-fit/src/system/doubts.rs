//! The doubts about a system's fit.

use huygens_study::{Error, Scene};

use super::PHASE;
use super::answer::Answer;
use super::guesses::Reading;
use super::separability::inseparable;
use super::signals::Matched;
use crate::findings::brief;
use crate::record::Record;
use crate::statistics::amplitude;
use crate::{Figure, Findings};

pub const CURE: &str = "start from values nearer the truth, free more settings (--free), check \
                        each column's sign and unit, or keep one release (--from, --to)";

pub fn no_motion() -> Error {
    Error::input("no motion of this system was found that follows the data").with_help(CURE)
}

impl Answer<'_> {
    /// An unknown that the data leave open gets an error as large as itself.
    pub fn name_inseparable(&self, figures: &mut [Figure], findings: &mut Findings) {
        let Self { reading: Reading { equations, given, gains, .. }, survey, .. } = self;
        let settings = equations.order..equations.order + equations.free.len();
        let size = |i: usize| match i.checked_sub(equations.unknowns()) {
            Some(signal) => survey.scales[signal],
            None if settings.contains(&i) && (given[i], figures[i].value) == (0.0, 0.0) => {
                equations.free[i - settings.start].size
            }
            None if settings.contains(&i) => given[i].abs().max(figures[i].value.abs()),
            None => self.solution.unknowns[i].abs().max(survey.scales[0] / gains[0]),
        };
        let sizes: Vec<f64> = (0..figures.len()).map(size).collect();
        let signals = self.problem.signals.iter().zip(&survey.scales);
        let precision = signals.map(|(it, scale)| it.weight * scale).fold(0.0, f64::max);
        for group in
            inseparable(&self.solution, &sizes, precision * precision * survey.record.len() as f64)
        {
            group
                .iter()
                .for_each(|&i| figures[i].error = figures[i].error.map(|it| it.max(sizes[i])));
            let names: Vec<String> = group.iter().map(|&i| figures[i].name.clone()).collect();
            let finding = match names.split_last() {
                Some((last, [])) => {
                    format!("{last} has no effect on the signals, so the data cannot tell it")
                }
                Some((last, rest)) => {
                    format!("the data cannot tell {} and {last} apart", rest.join(", "))
                }
                None => continue,
            };
            if group.iter().any(|i| settings.contains(i)) {
                findings.warnings.push(format!(
                    "{finding}; give what you know as name=value and leave it out of --free, or \
                     match another signal"
                ));
                findings.inseparable.push(names);
            } else {
                findings.notes.push(finding);
            }
        }
    }

    /// A warning, if another reading gives a setting a value that this one rules out.
    pub fn doubt(&self, rival: &Self, figures: &[Figure], signals: &[Matched]) -> Option<String> {
        let equations = &self.reading.equations;
        let is_about_unit = rival.reading.is_in_degrees != self.reading.is_in_degrees;
        let is_about_clock = rival.reading.equations.clock != equations.clock;
        let is_likely = |it: &Matched| it.may_be_degrees() && amplitude(&it.record.values()) > 1.0;
        if is_about_unit && (is_about_clock || !signals.iter().any(is_likely)) {
            return None;
        }
        let (i, (value, error)) = (equations.order..equations.order + equations.free.len())
            .map(|i| (i, (rival.solution.unknowns[i], rival.solution.error(i))))
            .find(|&(i, (value, error))| {
                let reach =
                    if is_about_unit { (value - figures[i].value).abs() } else { 0.2 * error };
                reach > (2.0 * figures[i].error.unwrap_or(0.0)).max(1e-3 * value.abs())
            })?;
        let other = format!("{} is {} ± {}", figures[i].name, brief(value), brief(error));
        Some(match is_about_unit {
            true => format!(
                "took the angles for radians, but if they are degrees {other}; settle it with \
                 --unit"
            ),
            false => format!(
                "the data do not show that the drive keeps to their clock, with its phase 0 at \
                 time 0; if not, {other}, so add {PHASE} to --free"
            ),
        })
    }

    /// A steady swing is as well explained with no drive and no friction, at another length.
    pub fn lost_drive(&self, given: &Scene, figures: &[Figure]) -> Option<String> {
        let [amplitude, _] = given.settings().mechanics().drive()?;
        let figure = figures.iter().find(|figure| figure.name == amplitude)?;
        (figure.value.abs() < 3.0 * figure.error?).then(|| {
            format!(
                "{amplitude} is within its error of zero, so the motion was taken for a free one; \
                 if it is driven, free fewer settings, or record the start, before it is steady"
            )
        })
    }

    pub fn describe_pieces(&self, findings: &mut Findings, is_described: bool) {
        let (nodes, record, solution) = (&self.problem.nodes, self.problem.record, &self.solution);
        let is_broken = solution.breaks > 0.2 * solution.cost.max(0.05 * record.len() as f64);
        if is_described && is_broken {
            findings.warnings.push(format!(
                "the model does not describe the data: its pieces do not meet; {CURE}"
            ));
        } else if nodes.iter().any(|node| node.is_joined) {
            findings.notes.push(format!(
                "no one run follows the whole record{}: it was fitted in {} pieces, joined end to \
                 end, and a replay will part from it",
                if is_described { ", as in chaos" } else { "" },
                nodes.len()
            ));
        }
        let gaps = nodes[1..].iter().filter(|node| !node.is_joined);
        let gaps = gaps.map(|node| {
            [record[record.partition_point(|it| it.time < node.time) - 1].time, node.time]
        });
        if let Some(gap) = gaps.max_by(|a, b| (a[1] - a[0]).total_cmp(&(b[1] - b[0]))) {
            let [from, to] = gap.map(|time| brief(self.origin + time));
            findings.warnings.push(format!(
                "the swings in the gap from {from} to {to} s were not counted: the motion starts \
                 afresh after each such gap"
            ));
        }
        if self.reading.equations.clock.is_none() {
            findings.notes.push(format!(
                "{PHASE} is the drive's at the first row, by the fit and not by the data's clock"
            ));
        }
    }
}
