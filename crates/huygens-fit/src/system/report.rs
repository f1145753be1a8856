//! What a system's fit says.

use std::f64::consts::TAU;

use huygens::pendulum::wrap_angle;
use huygens_study::{Error, Scene};

use super::PHASE;
use super::answer::Answer;
use super::doubts::{CURE, no_motion};
use super::signals::Matched;
use crate::record::Record;
use crate::verdict::{Misfit, many_outliers, unless_approximate};
use crate::{Curve, Figure, Findings, Overlay, Request};

impl Answer<'_> {
    /// `rivals` are the other readings that the data allow.
    pub fn findings(
        &self,
        given: &Scene,
        mut signals: Vec<Matched>,
        rivals: &[Self],
        request: &Request,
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
        for &sensor in &self.reading.equations.sensors {
            let source = &mut signals[sensor].source;
            if std::mem::take(&mut source.is_unit_assumed) {
                source.value_unit.clear();
            }
        }
        let mut figures = self.unknowns(given, &signals)?;
        self.name_inseparable(&mut figures, &mut findings);
        findings.warnings.extend(self.allow_for_misfit(&mut figures));
        self.seat(&mut figures);
        self.name_bounded(&mut figures, &mut findings);
        findings
            .warnings
            .extend(rivals.iter().filter_map(|rival| self.doubt(rival, &mut figures, &signals)));
        let equations = &self.reading.equations;
        for (figure, &sensor) in figures[equations.tangents()..].iter_mut().zip(&equations.sensors)
        {
            figure.error = figure.error.map(|it| it * self.reading.gains[sensor].abs());
            figure.value = self.gain(sensor);
        }
        let (order, offsets) = (self.reading.equations.order, self.reading.equations.unknowns());
        figures[..offsets].rotate_left(order);

        let (mut is_found, mut flaw) = (false, self.broken());
        for (index, signal) in signals.into_iter().enumerate() {
            let Matched { column, record, left_out, source, notes, warnings, .. } = signal;
            let [values, residuals] = [&solution.fitted.values(), &solution.residuals]
                .map(|all| solution.fitted.select(index, all));
            let misfit = Misfit::new(&values, &residuals);
            is_found |= values.len() > 7 && misfit.stands_out();
            let own = misfit.flaw(&column, 0.1);
            let warning = misfit.warning(&column, CURE).filter(|_| own.is_none());
            flaw = own.or(flaw);
            let rms = misfit.noise.variance.sqrt();
            figures.push(Figure::new(&format!("{column}_residual"), rms, None, &source.value_unit));
            findings.read.push(format!("{column} from {source}"));
            findings.notes.extend(notes);
            findings.warnings.extend(warnings.into_iter().chain(warning));
            let (offset, gain) = (solution.unknowns[offsets + index], self.gain(index));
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
        findings
            .warnings
            .extend(flaw.map(|cause| unless_approximate(request, cause, CURE)).transpose()?);
        self.describe_pieces(&mut findings);
        findings.warnings.extend(self.lost_drive(given, &figures));
        findings.warnings.extend(many_outliers(solution.fitted.len(), self.problem.record.len()));
        if self.reading.equations.free.is_empty() {
            findings
                .warnings
                .push("only the start was fitted; name the settings to fit with --free".into());
        }
        Ok(Findings { figures, scene: self.scene(given), ..findings })
    }

    /// Puts the start on its constraints, where the motion has it whatever the unknowns say.
    fn seat(&self, figures: &mut [Figure]) {
        let (equations, solution) = (&self.reading.equations, &self.solution);
        let (start, settings) = solution.unknowns.split_at(equations.order);
        let Some(seated) = equations.motion(settings, 0.0, start).seated() else { return };
        let (state, tangents) = seated.split_at(equations.order);
        for (i, figure) in figures[..equations.order].iter_mut().enumerate() {
            let slopes =
                Vec::from_iter(tangents.chunks(equations.order).map(|it| it[i]).enumerate());
            if state[i] != start[i] || slopes[i].1 != 1.0 {
                (figure.value, figure.error) = (state[i], Some(solution.covariance.error(&slopes)));
            }
        }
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
        let gains = equations.sensors.iter().map(|&it| &signals[it]).map(|it| {
            let (own, unit) = (&it.source.value_unit, it.unit.symbol());
            (
                it.gain_name(),
                if own.is_empty() || unit.is_empty() {
                    String::new()
                } else {
                    format!("{own} per {unit}")
                },
            )
        });
        let offsets = signals
            .iter()
            .map(|it| (format!("{}_offset", it.column), it.source.value_unit.clone()));
        let figure = |(i, (name, unit)): (usize, (String, String))| {
            Figure::new(&name, self.solution.unknowns[i], Some(self.solution.error(i)), &unit)
        };
        let mut figures: Vec<Figure> =
            named.chain(phase).chain(gains).chain(offsets).enumerate().map(figure).collect();
        if let Some(period) =
            settings.mechanics().period(settings).filter(|_| equations.clock.is_none())
        {
            let phase = &mut figures[equations.tangents() - 1];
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
