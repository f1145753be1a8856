//! What a system's fit says, and the doubts about it.

use std::f64::consts::TAU;

use huygens::pendulum::wrap_angle;

use super::PHASE;
use super::guesses::Reading;
use super::separability::inseparable;
use super::signals::Matched;
use super::survey::Survey;
use crate::fit::findings::brief;
use crate::fit::record::Record;
use crate::fit::solver::{Problem, Solution};
use crate::fit::statistics::amplitude;
use crate::fit::verdict::{Misfit, many_outliers};
use crate::fit::{Curve, Figure, Findings};
use crate::{Error, Scene};

const CURE: &str = "start from values nearer the truth, free more settings (--free), check each \
                    column's sign and unit, or keep the undisturbed motion (--from, --to)";

pub fn no_motion() -> Error {
    Error::input("no motion of this system was found that follows the data").with_help(CURE)
}

/// One reading, fitted.
pub struct Answer<'a> {
    pub reading: &'a Reading,
    pub problem: Problem<'a>,
    pub solution: Solution,
    pub survey: &'a Survey,
    /// The data's time at the record's time 0.
    pub origin: f64,
}

impl Answer<'_> {
    /// `rivals` are the other readings that the data allow.
    pub fn findings(
        &self,
        given: &Scene,
        mut signals: Vec<Matched>,
        rivals: &[Self],
    ) -> Result<Findings, Error> {
        let (model, solution) = (given.model(), &self.solution);
        let mut findings = Findings {
            model: model.name().into(),
            title: model.title().into(),
            outliers: self.problem.record.len() - solution.fitted.len(),
            ..Findings::default()
        };
        for signal in
            signals.iter_mut().filter(|it| self.reading.is_in_degrees && it.may_be_degrees())
        {
            signal.source.value_unit = signal.source.value_unit.replace("rad", "deg");
        }
        let mut figures = self.unknowns(given, &signals)?;
        self.name_inseparable(&mut figures, &mut findings);
        findings
            .warnings
            .extend(rivals.iter().filter_map(|rival| self.doubt(rival, &figures, &signals)));
        let (order, offsets) = (self.reading.equations.order, self.reading.equations.unknowns());
        figures[..offsets].rotate_left(order);

        let (mut is_found, mut is_described) = (false, true);
        for (index, signal) in signals.into_iter().enumerate() {
            let Matched { column, record, left_out, source, notes, warnings, .. } = signal;
            let [values, residuals] = [&solution.fitted.values(), &solution.residuals]
                .map(|all| solution.fitted.select(index, all));
            let misfit = Misfit::new(&values, &residuals);
            is_found |= values.len() > 7 && misfit.stands_out();
            is_described &= misfit.warning("", "").is_none();
            let rms = misfit.noise.variance.sqrt();
            figures.push(Figure::new(&format!("{column}_residual"), rms, None, &source.value_unit));
            findings.read.push(format!("{column} from {source}"));
            findings.notes.extend(notes);
            findings.warnings.extend(warnings.into_iter().chain(misfit.warning(&column, CURE)));
            let (offset, gain) = (solution.unknowns[offsets + index], self.reading.gains[index]);
            findings.curves.push(Curve {
                left_out,
                fit: self.problem.record.select(index, &solution.model),
                overlay: Some((
                    column,
                    record.iter().map(|it| (it.value - offset) / gain).collect(),
                )),
                ..Curve::through_time(&source, &record)
            });
        }
        if !is_found {
            return Err(no_motion());
        }
        self.describe_pieces(&mut findings, is_described);
        findings.warnings.extend(self.lost_drive(given, &figures));
        findings.warnings.extend(many_outliers(solution.fitted.len(), self.problem.record.len()));
        if self.reading.equations.free.is_empty() {
            findings
                .warnings
                .push("only the start was fitted; name the settings to fit with --free".into());
        }
        Ok(Findings { figures, scene: self.scene(given), ..findings })
    }

    /// The settings as they were fitted.
    fn tuned(&self, given: &Scene) -> Result<Scene, Error> {
        let (equations, mut scene) = (&self.reading.equations, given.clone());
        let names = equations.free.iter().map(|it| &*given.model().settings()[it.index].name);
        scene.set(names.zip(self.solution.unknowns[equations.order..].iter().copied()))?;
        Ok(scene)
    }

    /// A figure for each unknown, in their order.
    fn unknowns(&self, given: &Scene, signals: &[Matched]) -> Result<Vec<Figure>, Error> {
        let (equations, settings) = (&self.reading.equations, self.tuned(given)?.settings);
        let written = &settings.mechanics().written;
        let quantities =
            written.state().chain(equations.free.iter().map(|it| &written.parameters[it.index]));
        let named = quantities.map(|it| (it.name.clone(), it.unit.symbol()));
        let phase = equations.clock.is_none().then(|| (PHASE.to_owned(), "rad"));
        let offsets =
            signals.iter().map(|it| (format!("{}_offset", it.column), &*it.source.value_unit));
        let figure = |(i, (name, unit)): (usize, (String, &str))| {
            Figure::new(&name, self.solution.unknowns[i], Some(self.solution.error(i)), unit)
        };
        let mut figures: Vec<Figure> =
            named.chain(phase).chain(offsets).enumerate().map(figure).collect();
        if let Some(period) =
            settings.mechanics().period(&settings).filter(|_| equations.clock.is_none())
        {
            let phase = &mut figures[equations.unknowns() - 1];
            phase.value = wrap_angle(TAU * phase.value / period);
            phase.error = phase.error.map(|error| TAU * error / period.abs());
        }
        Ok(figures)
    }

    /// An unknown that the data leave open gets an error as large as itself.
    fn name_inseparable(&self, figures: &mut [Figure], findings: &mut Findings) {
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
            let names: Vec<String> = group.iter().map(|&i| figures[i].name.into()).collect();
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
                    "{finding}; give what you know as name=value and leave it out of --free, or match \
                     another signal"
                ));
                findings.inseparable.push(names);
            } else {
                findings.notes.push(finding);
            }
        }
    }

    /// A warning, if another reading gives a setting a value that this one rules out.
    fn doubt(&self, rival: &Self, figures: &[Figure], signals: &[Matched]) -> Option<String> {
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
                "took the angles for radians, but if they are degrees {other}; settle it with --unit"
            ),
            false => format!(
                "the data do not show that the drive keeps to their clock, with its phase 0 at time 0; if \
                 not, {other}, so add {PHASE} to --free"
            ),
        })
    }

    /// A steady swing is as well explained with no drive and no friction, at another length.
    fn lost_drive(&self, given: &Scene, figures: &[Figure]) -> Option<String> {
        let [amplitude, _] = given.settings.mechanics().drive()?;
        let figure = figures.iter().find(|figure| figure.name == amplitude)?;
        (figure.value.abs() < 3.0 * figure.error?).then(|| {
            format!(
                "{amplitude} is within its error of zero, so the motion was taken for a free one; if it \
                 is driven, free fewer settings, or record the start, before it is steady"
            )
        })
    }

    fn describe_pieces(&self, findings: &mut Findings, is_described: bool) {
        let (nodes, record, solution) = (&self.problem.nodes, self.problem.record, &self.solution);
        let is_broken = solution.breaks > 0.2 * solution.cost.max(0.05 * record.len() as f64);
        if is_described && is_broken {
            findings.warnings.push(format!(
                "the model does not describe the data: its pieces do not meet; {CURE}"
            ));
        } else if nodes.iter().any(|node| node.is_joined) {
            findings.notes.push(format!(
                "no one run follows the whole record{}: it was fitted in {} pieces, joined end to end, \
                 and a replay will part from it",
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
                "the swings in the gap from {from} to {to} s were not counted: the motion starts afresh \
                 after each such gap"
            ));
        }
        if self.reading.equations.clock.is_none() {
            findings.notes.push(format!(
                "{PHASE} is the drive's at the first row, by the fit and not by the data's clock"
            ));
        }
    }

    /// A scene starts at its drive's time 0, so a driven one waits for the next whole period.
    fn scene(&self, given: &Scene) -> Option<(Scene, f64)> {
        let (equations, mut scene) = (&self.reading.equations, self.tuned(given).ok()?);
        let (start, settings) = self.solution.unknowns.split_at(equations.order);
        let clock = equations.clock(settings);
        let mechanics = given.settings.mechanics();
        let wait = match equations.is_driven && clock != 0.0 {
            true => (-clock).rem_euclid(mechanics.period(&scene.settings)?.abs()),
            false => 0.0,
        };
        let state = equations.motion(settings, 0.0, start).at(wait)?;
        let name = |slot: &Option<usize>| Some(&*given.model().settings()[(*slot)?].name);
        let names: Vec<&str> = mechanics.starts.iter().map(name).collect::<Option<_>>()?;
        scene.set(names.into_iter().zip(state)).ok()?;
        scene.set_duration((self.survey.record.span() - wait).max(0.0)).ok()?;
        scene.set_rate(self.survey.signals[0].rate()).ok()?;
        Some((scene, self.origin + wait))
    }
}
