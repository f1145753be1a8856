//! The lines that say what moves and why.

use super::reader::Span;
use super::{EQUATION, Line, Parser};
use crate::graph::{Id, Variable, on};
use crate::lagrange::Spring;
use crate::text::{quote, unknown};
use crate::{Body, Definition, Error, Link};

impl<'a> Parser<'a> {
    pub(super) fn mechanics(&mut self) -> Result<(), Error> {
        self.all("body").into_iter().try_for_each(|line| self.body(line))?;
        self.terms.gravity = self.names.get("gravity").copied().unwrap_or(Id::ZERO);
        self.terms.forces = vec![Id::ZERO; self.model.coordinates.len()];
        self.equations()?;
        self.check_places()?;
        for mut line in self.lines.clone() {
            match line.keyword {
                "rod" | "spring" | "string" => self.link(line)?,
                "constraint" => self.constraint(line)?,
                "limit" => self.limit(line)?,
                "friction" => self.friction(line)?,
                "when" => self.when(line)?,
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
        let mut rates = vec![None; self.model.variables.len()];
        for mut line in self.all(EQUATION) {
            let (name, span) = line.reader.name(line.form)?;
            let coordinates = self.model.coordinates.iter().map(|it| &*it.position.name);
            let names = coordinates.chain(self.model.variables.iter().map(|it| &*it.name));
            let kind = if rates.is_empty() { "coordinate" } else { "coordinate or variable" };
            let index = names
                .clone()
                .position(|it| it == name)
                .ok_or_else(|| line.reader.blame(span, unknown(kind, name, names)))?;
            let slot = match (index.checked_sub(accelerations.len()), line.reader.primes()) {
                (None, 2) => &mut accelerations[index],
                (Some(index), 1) => &mut rates[index],
                (None, _) => {
                    let cure =
                        format!("give the acceleration, {name}'' = FORMULA, or make it a variable");
                    return Err(line.reader.refuse(span, "this needs two primes", cure));
                }
                _ => {
                    let cure = format!("give its rate, {name}' = FORMULA, or make it a coordinate");
                    return Err(line.reader.refuse(
                        span,
                        "a variable's equation has one prime",
                        cure,
                    ));
                }
            };
            line.reader.expect("=", line.form)?;
            if slot.replace(self.last_formula(&mut line)?.0).is_some() {
                return Err(line.reader.refuse(span, "this has an equation already", "keep one"));
            }
        }
        self.terms.rates = rates.into_iter().map(Option::unwrap_or_default).collect();
        match accelerations.iter().position(Option::is_none) {
            Some(index) if accelerations.iter().any(Option::is_some) => {
                let coordinate = &self.model.coordinates[index];
                let error =
                    Error::input(format!("{} has no '' line", quote(&coordinate.position.name)))
                        .with_help("a model has '' lines for all its coordinates, or for none");
                Err(coordinate.span.blame(&self.model.expanded, error))
            }
            _ => {
                self.terms.accelerations = accelerations.into_iter().collect();
                Ok(())
            }
        }
    }

    /// Lagrange's equations would be wrong for a mass that is moved by a variable which the motion drives.
    fn check_places(&self) -> Result<(), Error> {
        let Definition { graph, bodies, variables, expanded, .. } = &self.model;
        let driven = (0..variables.len())
            .filter(|&it| graph.depends(self.terms.rates[it], on::POSITION | on::SPEED));
        for index in driven.filter(|_| self.terms.accelerations.is_none()) {
            let moves = |body: &&Body| {
                let place = if body.mass == Id::ZERO { &[][..] } else { &body.place };
                graph.holds(&[place, body.turn.as_slice()].concat(), Variable::Internal(index))
            };
            if let Some(body) = bodies.iter().find(moves) {
                let cause = format!(
                    "{} follows the motion, so it cannot say where a mass is",
                    quote(&variables[index].name)
                );
                return Err(body.span.blame(
                    expanded,
                    Error::input(cause)
                        .with_help("make it a coordinate, with a constraint on its speed"),
                ));
            }
        }
        Ok(())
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
        let mass = self.formula(&mut line, &["at"])?;
        self.check_mass(mass);
        line.reader.expect("at", line.form)?;
        let (place, axes) = self.point(&mut line)?;
        let mut body = Body {
            name: name.into(),
            mass: mass.0,
            place,
            axes,
            inertia: Id::ZERO,
            turn: None,
            radius: None,
            span,
        };
        if line.reader.eat_word("with") {
            let inertia = self.formula(&mut line, &["turned"])?;
            line.reader.expect("turned", line.form)?;
            (body.inertia, body.turn) =
                (inertia.0, Some(self.placement(&mut line, &["radius"])?.0));
            self.check_mass(inertia);
        }
        if line.reader.eat_word("radius") {
            let radius = self.placement(&mut line, &[])?;
            self.bound(radius, [0.0, f64::MAX], "this radius is negative", "make it zero or more");
            body.radius = Some(radius.0);
        }
        self.model.bodies.push(body);
        line.reader.finish(line.form)
    }

    fn check_mass(&mut self, mass: (Id, Span)) {
        self.bound(
            mass,
            [0.0, f64::MAX],
            "this mass or inertia is negative",
            "make it zero or more",
        );
    }

    /// Reads a formula for where something is.
    pub(super) fn placement(
        &mut self,
        line: &mut Line<'a>,
        next: &[&str],
    ) -> Result<(Id, Span), Error> {
        let (id, span) = self.formula(line, next)?;
        if self.model.graph.depends(id, on::SPEED) {
            return Err(line.reader.refuse(
                span,
                "a place cannot depend on a speed",
                "use coordinates, parameters and t",
            ));
        }
        Ok((id, span))
    }

    /// Reads `(X, Y[, Z])`, and counts its axes.
    fn point(&mut self, line: &mut Line<'a>) -> Result<([Id; 3], usize), Error> {
        line.reader.expect("(", line.form)?;
        let x = self.placement(line, &[])?.0;
        line.reader.expect(",", line.form)?;
        let y = self.placement(line, &[])?.0;
        let z =
            line.reader.eat(&[","]).then(|| self.placement(line, &[])).transpose()?.map(|it| it.0);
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
        let mut link =
            Link { ends, are_points: [first.1, second.1], is_spring, string_length: None };
        if is_spring {
            line.reader.expect("=", line.form)?;
            let (stiffness, _) = self.formula(&mut line, &[])?;
            line.reader.expect(",", line.form)?;
            let (rest_length, _) = self.formula(&mut line, &[])?;
            self.terms.springs.push(Spring { ends, stiffness, rest_length });
        } else if line.keyword == "string" || line.reader.rest().starts_with('=') {
            link.string_length =
                Some(self.distance(&mut line, ends)?).filter(|_| line.keyword == "string");
        }
        self.model.links.push(link);
        line.reader.finish(line.form)
    }
}
