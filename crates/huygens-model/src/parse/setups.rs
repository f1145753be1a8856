//! The lines that say how to show a model: its words, columns, presets, duration and map.

use std::collections::HashSet;

use super::reader::{Span, is_in_name};
use super::{Line, Parser, prose};
use crate::graph::on;
use crate::text::{quote, unknown};
use crate::{Error, MEASURES, Preset, Quantity, Unit};

impl<'a> Parser<'a> {
    pub(super) fn setups(&mut self) -> Result<(), Error> {
        self.model.title =
            self.only("title")?.map(|mut line| prose(line.reader.rest())).unwrap_or_default();
        self.model.about =
            self.all("about").iter_mut().map(|line| prose(line.reader.rest())).collect();
        if let Some(mut line) = self.only("period")? {
            line.reader.eat(&["="]);
            let (period, span) = self.last_formula(&mut line)?;
            if self.model.graph.depends(period, on::MOTION) {
                return Err(line.reader.refuse(
                    span,
                    "a period cannot change as the model moves",
                    "use parameters alone",
                ));
            }
            // A run needs no period, so it may be infinite when a drive is turned off.
            self.model.formulas.pop();
            self.model.period = Some(period);
        }
        if let Some(mut line) = self.only("duration")? {
            line.reader.eat(&["="]);
            let value = line.reader.take_while(|_| true);
            self.model.duration = Some(duration(&line, value)?);
        }
        let columns = self.columns()?;
        self.all("preset").into_iter().try_for_each(|line| self.preset(line))?;
        self.only("map")?.map_or(Ok(()), |line| self.map(line, &columns))
    }

    /// Reads the `column` lines, and returns the names of all the columns.
    fn columns(&mut self) -> Result<Vec<String>, Error> {
        let mut spans: Vec<Span> = Vec::new();
        for body in &self.model.bodies {
            for (axis, id) in ["x", "y", "z"].iter().zip(body.place).take(body.axes) {
                self.model.columns.push((format!("{}_{axis}", body.name), Unit::LENGTH, id));
                spans.push(body.span);
            }
        }
        for mut line in self.all("column") {
            let (name, span) = line.new_name()?;
            let (id, _) = self.last_formula(&mut line)?;
            self.model.columns.push((name.into(), Unit::NONE, id));
            spans.push(span);
        }
        let mut names: Vec<String> = self.model.state().map(|it| it.name.clone()).collect();
        let mut taken: HashSet<&str> = self.model.state().map(|it| &*it.name).collect();
        let forces = self.terms.surfaces.iter().filter_map(|it| it.name.as_ref());
        let own = self.model.columns.iter().map(|it| &it.0).chain(forces);
        for (name, span) in own.zip(spans.into_iter().chain(self.force_names.iter().copied())) {
            if !taken.insert(name) {
                let error = Error::input(format!("there is a column {} already", quote(name)));
                return Err(span.blame(&self.model.expanded, error.with_help("rename one")));
            }
            names.push(name.clone());
        }
        names.extend(self.terms.accelerations.is_none().then(|| "energy".into()));
        Ok(names)
    }

    fn setting(&self, line: &Line, (name, span): (&str, Span)) -> Result<&Quantity, Error> {
        let settings = || self.model.parameters.iter().chain(self.model.state());
        let found = settings().find(|setting| setting.name == name);
        found.ok_or_else(|| {
            line.reader.blame(span, unknown("setting", name, settings().map(|it| &*it.name)))
        })
    }

    fn preset(&mut self, mut line: Line<'a>) -> Result<(), Error> {
        let (name, span) = line.reader.take_while(|c| is_in_name(c) || c == '-');
        if name.is_empty() {
            return Err(line.reader.unexpected("a name", line.form));
        }
        if self.model.presets.iter().any(|preset| preset.name == name) {
            return Err(line.reader.refuse(
                span,
                format!("there is a preset {} already", quote(name)),
                "rename one",
            ));
        }
        line.reader.expect(":", line.form)?;
        let mut preset = Preset {
            name: name.into(),
            help: prose(line.comment),
            settings: Vec::new(),
            duration: None,
        };
        while !line.reader.rest().is_empty() {
            let (name, span) = line.reader.name(line.form)?;
            line.reader.expect("=", line.form)?;
            let value = line.reader.take_while(|c| !c.is_whitespace() && c != ',');
            line.reader.eat(&[","]);
            match self.setting(&line, (name, span)) {
                Err(_) if name == "duration" => preset.duration = Some(duration(&line, value)?),
                _ if preset.settings.iter().any(|(given, _)| given == name) => {
                    return Err(line.reader.refuse(
                        span,
                        format!("{} is set twice", quote(name)),
                        "keep one",
                    ));
                }
                setting => {
                    setting?
                        .unit
                        .parse(name, value.0)
                        .map_err(|error| line.reader.blame(value.1, error))?;
                    preset.settings.push((name.into(), value.0.into()));
                }
            }
        }
        self.model.presets.push(preset);
        Ok(())
    }

    fn map(&mut self, mut line: Line<'a>, columns: &[String]) -> Result<(), Error> {
        let x = line.reader.name(line.form)?;
        line.reader.expect("by", line.form)?;
        let y = line.reader.name(line.form)?;
        line.reader.expect(":", line.form)?;
        if self.setting(&line, x)?.name == self.setting(&line, y)?.name {
            return Err(line.reader.refuse(y.1, "both axes are the same", "choose two settings"));
        }
        let (measure, span) = line.reader.take_while(|_| true);
        if !MEASURES.contains(&&*measure.replace('_', "-"))
            && !columns.iter().any(|it| it == measure)
        {
            let known = MEASURES.into_iter().chain(columns.iter().map(String::as_str));
            return Err(line.reader.blame(span, unknown("measure", measure, known)));
        }
        self.model.map = Some([x.0, y.0, measure].map(String::from));
        Ok(())
    }
}

fn duration(line: &Line, (text, span): (&str, Span)) -> Result<f64, Error> {
    match Unit::TIME.parse("duration", text).map_err(|error| line.reader.blame(span, error))? {
        duration if duration > 0.0 => Ok(duration),
        _ => Err(line.reader.refuse(span, "a duration must be positive", "write one such as 20s")),
    }
}
