//! The lines that give names a meaning: `parameter`, `coordinate`, `variable` and `let`.

use std::collections::HashMap;

use super::quantity::{self, Kind};
use super::reader::{Span, is_in_name};
use super::{Line, Parser, prose};
use crate::graph::{Id, Variable};
use crate::text::quote;
use crate::{Coordinate, Error, MAX_COORDINATES, MAX_PARAMETERS, Quantity, Unit};

impl<'a> Parser<'a> {
    pub(super) fn declare(&mut self) -> Result<(), Error> {
        self.names.insert("t", self.model.graph.variable(Variable::Time));
        let limits =
            [(&["parameter"][..], MAX_PARAMETERS), (&["coordinate", "variable"], MAX_COORDINATES)];
        for (keywords, limit) in limits {
            if let Some(line) =
                self.lines.iter().filter(|it| keywords.contains(&it.keyword)).nth(limit)
            {
                let cause =
                    format!("a model may have at most {limit} {}s", keywords.join("s and "));
                return Err(line.reader.refuse(
                    line.head,
                    cause,
                    "leave some out, or fix them with let",
                ));
            }
        }
        self.all("parameter").into_iter().try_for_each(|line| self.parameter(line))?;
        let lines = || {
            self.lines
                .iter()
                .filter(|it| ["parameter", "coordinate", "variable", "let"].contains(&it.keyword))
        };
        let has_gravity = lines().any(|line| line.reader.clone().eat_word("gravity"));
        if !has_gravity && !self.all("body").is_empty() && !self.all("coordinate").is_empty() {
            let gravity =
                quantity::usual("gravity", Unit::ACCELERATION, huygens::GRAVITY, Kind::Parameter);
            let id =
                self.push_parameter(Quantity { help: "gravity, towards −y".into(), ..gravity });
            self.names.insert("gravity", id);
        }
        self.all("coordinate").into_iter().try_for_each(|line| self.coordinate(line))?;
        self.all("variable").into_iter().try_for_each(|line| self.variable(line))?;
        if self.model.layout().state() == 0 {
            return Err(Error::input(
                "the model has no coordinate or variable, so nothing can move",
            )
            .with_help("add a line such as: coordinate angle = 30deg"));
        }
        self.lets()?;
        self.check_speeds()
    }

    fn define(&mut self, line: &Line, (name, span): (&'a str, Span), id: Id) -> Result<(), Error> {
        match self.names.insert(name, id) {
            Some(_) => Err(line.reader.refuse(
                span,
                format!("{} is declared twice", quote(name)),
                "rename one",
            )),
            None => Ok(()),
        }
    }

    fn push_parameter(&mut self, parameter: Quantity) -> Id {
        self.model.parameters.push(parameter);
        self.model.graph.variable(Variable::Parameter(self.model.parameters.len() - 1))
    }

    fn parameter(&mut self, mut line: Line<'a>) -> Result<(), Error> {
        let name = line.new_name()?;
        let implied = if name.0 == "gravity" { Unit::ACCELERATION } else { Unit::NONE };
        let parameter = quantity::read(&mut line.reader, name.0, implied, Kind::Parameter)?;
        line.reader.finish(line.form)?;
        let id = self.push_parameter(Quantity { help: prose(line.comment), ..parameter });
        self.define(&line, name, id)
    }

    fn coordinate(&mut self, mut line: Line<'a>) -> Result<(), Error> {
        let (index, (name, span)) = (self.model.coordinates.len(), line.new_name()?);
        let [position_id, speed_id] = [Variable::Position(index), Variable::Speed(index)]
            .map(|it| self.model.graph.variable(it));
        self.define(&line, (name, span), position_id)?;
        let position = quantity::read(&mut line.reader, name, Unit::NONE, Kind::State)?;
        let implied = position.unit.per_second();
        let mut speed = quantity::usual(&format!("{name}_rate"), implied, 0.0, Kind::State);
        if line.reader.eat(&[","]) {
            if line.reader.clone().eat_word(name) {
                let cure = format!("name it, as in: , {name}_rate = 1");
                return Err(line.reader.refuse(span, "the speed needs a name of its own", cure));
            }
            let name = line.new_name()?;
            speed = quantity::read(&mut line.reader, name.0, implied, Kind::State)?;
            self.define(&line, name, speed_id)?;
        }
        line.reader.finish(line.form)?;
        speed.help = format!("how fast {name} changes at the start");
        let position = Quantity { help: prose(line.comment), ..position };
        self.model.coordinates.push(Coordinate { position, speed, span });
        Ok(())
    }

    fn variable(&mut self, mut line: Line<'a>) -> Result<(), Error> {
        let (name, id) = (
            line.new_name()?,
            self.model.graph.variable(Variable::Internal(self.model.variables.len())),
        );
        let variable = quantity::read(&mut line.reader, name.0, Unit::NONE, Kind::State)?;
        line.reader.finish(line.form)?;
        self.model.variables.push(Quantity { help: prose(line.comment), ..variable });
        self.define(&line, name, id)
    }

    /// A speed that was not named must not be called what something else is.
    fn check_speeds(&mut self) -> Result<(), Error> {
        for (index, Coordinate { speed, span, .. }) in self.model.coordinates.iter().enumerate() {
            let id = self.model.graph.variable(Variable::Speed(index));
            if self.names.get(&*speed.name).is_some_and(|&other| other != id) {
                let error = Error::input(format!(
                    "its speed is called {}, and so is something else",
                    quote(&speed.name)
                ));
                return Err(span.blame(&self.model.expanded, error.with_help("rename one")));
            }
        }
        Ok(())
    }

    /// Reads each `let` after those that it uses, by a depth-first search with a stack of its own.
    fn lets(&mut self) -> Result<(), Error> {
        let (mut waiting, mut order) = (HashMap::new(), Vec::new());
        for mut line in self.all("let") {
            let name = line.new_name()?;
            self.define(&line, name, Id::ZERO)?;
            waiting.insert(name.0, (line, name.1, false));
            order.push(name.0);
        }
        let mut stack: Vec<(&str, bool)> =
            order.into_iter().rev().map(|name| (name, false)).collect();
        while let Some((name, is_ready)) = stack.pop() {
            let Some((line, span, is_open)) = waiting.get_mut(name) else { continue };
            let mut line = *line;
            if is_ready {
                let (id, _) = self.last_formula(&mut line)?;
                self.names.insert(name, id);
                self.model.lets.push((name.into(), id));
                waiting.remove(name);
            } else if std::mem::replace(is_open, true) {
                let cause = format!("{} depends on itself", quote(name));
                return Err(line.reader.refuse(*span, cause, "write it in terms of other names"));
            } else {
                stack.push((name, true));
                stack
                    .extend(line.reader.rest().split(|c| !is_in_name(c)).map(|word| (word, false)));
            }
        }
        Ok(())
    }
}
