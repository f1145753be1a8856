//! What a system's fit says.

use std::f64::consts::TAU;

use huygens::pendulum::wrap_angle;
use huygens_study::{Error, Scene};

use super::PHASE;
use super::answer::Answer;
use super::doubts::{CURE, no_motion};
use super::signals::Matched;
use crate::record::Record;
use crate::verdict::{Misfit, many_outliers};
use crate::{Curve, Figure, Findings, Overlay};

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
                overlay: Some(Overlay {
                    column,
                    values: record.iter().map(|it| (it.value - offset) / gain).collect(),
                }),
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
        let tuned = self.tuned(given)?;
        let (equations, settings) = (&self.reading.equations, tuned.settings());
        let written = &settings.mechanics().written;
        let quantities =
            written.state().chain(equations.free.iter().map(|it| &written.parameters[it.index]));
        let named = quantities.map(|it| (it.name.clone(), it.unit.symbol()));
        let phase = equations.clock.is_none().then(|| (PHASE.to_owned(), "rad".into()));
        let offsets = signals
            .iter()
            .map(|it| (format!("{}_offset", it.column), it.source.value_unit.clone()));
        let figure = |(i, (name, unit)): (usize, (String, String))| {
            Figure::new(&name, self.solution.unknowns[i], Some(self.solution.error(i)), &unit)
        };
        let mut figures: Vec<Figure> =
            named.chain(phase).chain(offsets).enumerate().map(figure).collect();
        if let Some(period) =
            settings.mechanics().period(settings).filter(|_| equations.clock.is_none())
        {
            let phase = &mut figures[equations.unknowns() - 1];
            phase.value = wrap_angle(TAU * phase.value / period);
            phase.error = phase.error.map(|error| TAU * error / period.abs());
        }
        Ok(figures)
    }

    /// A scene starts at its drive's time 0, so a driven one waits for the next whole period.
    fn scene(&self, given: &Scene) -> Option<(Scene, f64)> {
        let (equations, mut scene) = (&self.reading.equations, self.tuned(given).ok()?);
        let (start, settings) = self.solution.unknowns.split_at(equations.order);
        let clock = equations.clock(settings);
        let mechanics = given.settings().mechanics();
        let wait = match equations.is_driven && clock != 0.0 {
            true => (-clock).rem_euclid(mechanics.period(scene.settings())?.abs()),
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
