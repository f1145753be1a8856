//! The lines that say what moves and why.

use super::reader::Span;
use super::{EQUATION, Line, Parser};
use crate::graph::{Id, on};
use crate::lagrange::Spring;
use crate::text::{quote, unknown};
use crate::{Body, Error, Link};

impl<'a> Parser<'a> {
    pub(super) fn mechanics(&mut self) -> Result<(), Error> {
        self.all("body").into_iter().try_for_each(|line| self.body(line))?;
        self.terms.gravity = self.names.get("gravity").copied().unwrap_or(Id::ZERO);
        self.terms.forces = vec![Id::ZERO; self.model.coordinates.len()];
        self.equations()?;
        for mut line in self.lines.clone() {
            match line.keyword {
                "rod" | "spring" => self.link(line)?,
                "kinetic" | "potential" | "force" if self.terms.accelerations.is_some() => {
                    let cause = format!("a model with '' lines cannot have {}", line.keyword);
                    return Err(line.reader.refuse(
                        line.head,
                        cause,
                        "put its effect into the '' lines, or remove those",
                    ));
                }
                "kinetic" | "potential" => {
                    line.reader.eat(&["="]);
                    let (term, _) = self.last_formula(&mut line)?;
                    let sum = &mut self.terms.energies[usize::from(line.keyword == "potential")];
                    *sum = self.model.graph.add(*sum, term);
                }
                "force" => {
                    let (index, _) = self.coordinate_named(&mut line)?;
                    line.reader.expect("=", line.form)?;
                    let (force, _) = self.last_formula(&mut line)?;
                    self.terms.forces[index] =
                        self.model.graph.add(self.terms.forces[index], force);
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn coordinate_named(&self, line: &mut Line) -> Result<(usize, Span), Error> {
        let (name, span) = line.reader.name(line.form)?;
        let names = || self.model.coordinates.iter().map(|it| &*it.position.name);
        let index = names().position(|known| known == name);
        Ok((
            index.ok_or_else(|| line.reader.blame(span, unknown("coordinate", name, names())))?,
            span,
        ))
    }

    fn equations(&mut self) -> Result<(), Error> {
        let mut accelerations = vec![None; self.model.coordinates.len()];
        for mut line in self.all(EQUATION) {
            let (index, span) = self.coordinate_named(&mut line)?;
            if line.reader.primes() != 2 {
                let cure = format!("an equation of motion gives the acceleration: {}", line.form);
                return Err(line.reader.refuse(span, "this needs two primes", cure));
            }
            line.reader.expect("=", line.form)?;
            if accelerations[index].replace(self.last_formula(&mut line)?.0).is_some() {
                return Err(line.reader.refuse(span, "this has an equation already", "keep one"));
            }
        }
        match accelerations.iter().position(Option::is_none) {
            Some(index) if accelerations.iter().any(Option::is_some) => {
                let coordinate = &self.model.coordinates[index];
                let error =
                    Error::input(format!("{} has no '' line", quote(&coordinate.position.name)))
                        .with_help("a model has '' lines for all its coordinates, or for none");
                Err(coordinate.span.blame(&self.model.text, error))
            }
            _ => {
                self.terms.accelerations = accelerations.into_iter().collect();
                Ok(())
            }
        }
    }

    fn body(&mut self, mut line: Line<'a>) -> Result<(), Error> {
        let (name, span) = line.new_name()?;
        if self.model.bodies.iter().any(|body| body.name == name) {
            return Err(line.reader.refuse(
                span,
                format!("there is a body {} already", quote(name)),
                "rename one",
            ));
        }
        let (mass, mass_span) = self.formula(&mut line, "at")?;
        line.reader.expect("at", line.form)?;
        let (place, axes) = self.point(&mut line)?;
        let mut body =
            Body { name: name.into(), mass, place, axes, inertia: Id::ZERO, turn: None, span };
        self.model.masses.push((mass, mass_span));
        if line.reader.eat_word("with") {
            let inertia = self.formula(&mut line, "turned")?;
            line.reader.expect("turned", line.form)?;
            (body.inertia, body.turn) = (inertia.0, Some(self.placement(&mut line)?));
            self.model.masses.push(inertia);
        }
        self.model.bodies.push(body);
        line.reader.finish(line.form)
    }

    /// Reads a formula for where something is.
    fn placement(&mut self, line: &mut Line<'a>) -> Result<Id, Error> {
        let (id, span) = self.formula(line, "")?;
        if self.model.graph.depends(id, on::SPEED) {
            return Err(line.reader.refuse(
                span,
                "a place cannot depend on a speed",
                "use coordinates, parameters and t",
            ));
        }
        Ok(id)
    }

    /// Reads `(X, Y[, Z])`, and counts its axes.
    fn point(&mut self, line: &mut Line<'a>) -> Result<([Id; 3], usize), Error> {
        line.reader.expect("(", line.form)?;
        let x = self.placement(line)?;
        line.reader.expect(",", line.form)?;
        let y = self.placement(line)?;
        let z = line.reader.eat(&[","]).then(|| self.placement(line)).transpose()?;
        line.reader.expect(")", line.form)?;
        Ok(([x, y, z.unwrap_or(Id::ZERO)], 2 + usize::from(z.is_some())))
    }

    /// Reads a body's name or a point, and says whether it was a point.
    fn end(&mut self, line: &mut Line<'a>) -> Result<([Id; 3], bool), Error> {
        if line.reader.rest().starts_with('(') {
            return Ok((self.point(line)?.0, true));
        }
        let (name, span) = line.reader.name(line.form)?;
        let bodies = || self.model.bodies.iter();
        let body = bodies().find(|body| body.name == name).map(|body| (body.place, false));
        body.ok_or_else(|| {
            line.reader.blame(span, unknown("body", name, bodies().map(|it| &*it.name)))
        })
    }

    fn link(&mut self, mut line: Line<'a>) -> Result<(), Error> {
        let (first, second) = (self.end(&mut line)?, self.end(&mut line)?);
        let (ends, is_spring) = ([first.0, second.0], line.keyword == "spring");
        self.model.links.push(Link { ends, are_points: [first.1, second.1], is_spring });
        if is_spring {
            line.reader.expect("=", line.form)?;
            let (stiffness, _) = self.formula(&mut line, "")?;
            line.reader.expect(",", line.form)?;
            let (rest_length, _) = self.formula(&mut line, "")?;
            self.terms.springs.push(Spring { ends, stiffness, rest_length });
        }
        line.reader.finish(line.form)
    }
}
