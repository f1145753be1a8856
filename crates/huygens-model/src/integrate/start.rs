//! A start that the restraints allow, and the side of each surface that it is on.

use super::contact::{Basis, Contact, DRIFT, dot};
use super::{System, fault};
use crate::graph::Variable;
use crate::{Error, Role};

const MOST_ROUNDS: usize = 200;

impl System {
    /// A tape's inputs at the nearest state that the constraints allow; the surfaces that are held
    /// there; and whether that state is another than the one given.
    pub(super) fn seat(
        &self,
        t: f64,
        state: &[f64],
        parameters: &[f64],
        is_lenient: bool,
    ) -> Result<(Vec<f64>, Vec<usize>, bool), Error> {
        let (mut inputs, n) = (self.inputs(t, state, parameters), self.layout.coordinates);
        if !self.has_restraints() {
            return Ok((inputs, Vec::new(), false));
        }
        let mut is_moved = self.settle_places(&mut inputs, is_lenient)?;

        let (contacts, vigour) = self.contacts(&inputs);
        let role = |it: &Contact| &self.motion.surfaces[it.surface].role;
        let constraints = || contacts.iter().filter(|it| matches!(role(it), Role::Constraint));
        let (mut basis, mut held, mut change) = (Basis::default(), Vec::new(), vec![0.0; n]);
        for contact in constraints() {
            let error = contact.speed + dot(&contact.normal, &change);
            is_moved |= contact.moves(vigour);
            match basis.push(contact) {
                Some(row) => {
                    (0..n).for_each(|i| change[i] -= row.direction[i] * error / row.mobility);
                    held.push(contact.surface);
                }
                None if error.abs()
                    > 1e-8
                        * (contact.speed.abs()
                            + (vigour * dot(&contact.normal, &contact.direction)).sqrt()) =>
                {
                    return Err(fault::contradiction(
                        t,
                        self.motion.surfaces[contact.surface].line,
                    ));
                }
                None => {}
            }
        }
        (0..n).for_each(|i| inputs[1 + n + i] += change[i]);
        self.find_branches(&mut inputs);

        let (contacts, vigour) = self.contacts(&inputs);
        for contact in &contacts {
            match role(contact) {
                Role::Limit { .. } if contact.gap < -DRIFT * contact.noise => {
                    return Err(fault::beyond_limit(
                        0.0,
                        self.motion.surfaces[contact.surface].line,
                    ));
                }
                Role::Friction { .. }
                    if !contact.moves(vigour) && basis.push(contact).is_some() =>
                {
                    held.push(contact.surface)
                }
                _ => {}
            }
        }
        held.sort_unstable();
        Ok((inputs, held, is_moved))
    }

    pub(super) fn inputs(&self, t: f64, state: &[f64], parameters: &[f64]) -> Vec<f64> {
        let mut inputs = vec![0.0; self.layout.inputs()];
        inputs[0] = t;
        inputs[1..=state.len()].copy_from_slice(state);
        inputs[self.layout.place(Variable::Parameter(0))..][..parameters.len()]
            .copy_from_slice(parameters);
        self.find_branches(&mut inputs);
        inputs
    }

    /// How many parts of the state the constraints leave free at a start.
    pub fn freedom(&self, state: &[f64], parameters: &[f64]) -> Result<usize, Error> {
        let (_, held, _) = self.seat(0.0, state, parameters, false)?;
        let constraints = held
            .into_iter()
            .filter(|&it| matches!(self.motion.surfaces[it].role, Role::Constraint));
        Ok(self.layout.state()
            - constraints.map(|it| 1 + usize::from(self.is_on_places(it))).sum::<usize>())
    }

    /// Sets each branch to the sign of its function, which may hold other branches.
    fn find_branches(&self, inputs: &mut [f64]) {
        let (first, surfaces) = (self.layout.place(Variable::Branch(0)), &self.motion.surfaces);
        for _ in 0..surfaces.len() {
            let branch = |(value, surface): (f64, &crate::Surface)| match surface.role {
                Role::Limit { .. } => 1.0,
                Role::Constraint => 0.0,
                _ if value > 0.0 => 1.0,
                Role::When(_) => -1.0,
                _ if value < 0.0 => -1.0,
                _ => 0.0,
            };
            let branches: Vec<f64> =
                self.functions.evaluate(inputs).into_iter().zip(surfaces).map(branch).collect();
            if inputs[first..] == branches {
                break;
            }
            inputs[first..].copy_from_slice(&branches);
        }
    }

    /// Moves the coordinates to the nearest place, in the kinetic metric, where the constraints
    /// hold, and `with_limits` the limits too. Says whether that is more than a drift away.
    pub(super) fn settle_places(
        &self,
        inputs: &mut [f64],
        with_limits: bool,
    ) -> Result<bool, Error> {
        let n = self.layout.coordinates;
        let mut search = Search { system: self, inputs, with_limits, pressed: Vec::new() };
        let (given, errors) = (search.inputs[1..=n].to_vec(), search.errors());
        let is_far = errors.iter().any(|it| it.gap.abs() > DRIFT * it.noise);
        search.close(&errors)?;

        // Newton's steps reach some place that will do. Sliding along from there finds the nearest.
        let (mut share, mut pull) = (1.0, search.pull(&given));
        for _ in 0..MOST_ROUNDS * usize::from(is_far) {
            let before = search.inputs[1..=n].to_vec();
            (0..n).for_each(|i| search.inputs[1 + i] += share * pull[i]);
            match search.close(&errors).map(|()| search.pull(&given)) {
                Ok(less) if dot(&less, &less) < dot(&pull, &pull) => pull = less,
                _ if share < 1e-4 => {
                    search.inputs[1..=n].copy_from_slice(&before);
                    break;
                }
                _ => {
                    search.inputs[1..=n].copy_from_slice(&before);
                    share *= 0.5;
                }
            }
        }
        Ok(is_far)
    }
}

struct Search<'a> {
    system: &'a System,
    inputs: &'a mut [f64],
    with_limits: bool,
    /// The limits that have been broken on the way, and are now kept as constraints.
    pressed: Vec<usize>,
}

impl Search<'_> {
    /// The restraints that are to hold.
    fn errors(&mut self) -> Vec<Contact> {
        self.system.find_branches(self.inputs);
        let (mut contacts, _) = self.system.contacts(self.inputs);
        contacts.retain(|it| match self.system.motion.surfaces[it.surface].role {
            Role::Constraint => self.system.is_on_places(it.surface),
            Role::Limit { .. }
                if self.with_limits
                    && it.gap < -it.noise
                    && !self.pressed.contains(&it.surface) =>
            {
                self.pressed.push(it.surface);
                true
            }
            _ => self.pressed.contains(&it.surface),
        });
        contacts
    }

    /// The least addition to a `change` that cancels `weight` times each gap, to first order.
    fn correct(errors: &[Contact], weight: f64, mut change: Vec<f64>) -> Vec<f64> {
        let mut basis = Basis::default();
        for contact in errors {
            let error = weight * contact.gap + dot(&contact.normal, &change);
            if let Some(row) = basis.push(contact) {
                change
                    .iter_mut()
                    .zip(&row.direction)
                    .for_each(|(part, it)| *part -= it * error / row.mobility);
            }
        }
        change
    }

    /// The part of the way back to a place that the restraints allow.
    fn pull(&mut self, place: &[f64]) -> Vec<f64> {
        let way = place.iter().zip(&self.inputs[1..]).map(|(to, from)| to - from).collect();
        Self::correct(&self.errors(), 0.0, way)
    }

    /// Newton's method, with its steps cut until they help. `first` has the errors that it began with.
    fn close(&mut self, first: &[Contact]) -> Result<(), Error> {
        let (n, mut errors, mut share) = (self.system.layout.coordinates, self.errors(), 1.0);
        let is_open = |it: &&Contact, slack: f64| {
            let began = first
                .iter()
                .find(|first| first.surface == it.surface)
                .map_or(0.0, |it| it.gap.abs());
            it.gap.is_nan() || it.gap.abs() > slack * (it.noise + f64::EPSILON * began)
        };
        for _ in 0..MOST_ROUNDS {
            if share < 1e-9 || !errors.iter().any(|it| is_open(&it, 0.25)) {
                break;
            }
            let (before, change) =
                (self.inputs[1..=n].to_vec(), Self::correct(&errors, share, vec![0.0; n]));
            (0..n).for_each(|i| self.inputs[1 + i] += change[i]);
            let then = self.errors();
            // Each gap is weighed as a distance in the kinetic metric.
            let misfit = |gaps: &[Contact]| -> f64 {
                let weighed = |(it, now): (&Contact, &Contact)| {
                    it.gap * it.gap / (dot(&now.normal, &now.direction) + 1e-200)
                };
                gaps.iter().zip(&errors).map(weighed).sum()
            };
            if then.len() > errors.len() || misfit(&then) < misfit(&errors) {
                (errors, share) = (then, (2.0 * share).min(1.0));
            } else {
                self.inputs[1..=n].copy_from_slice(&before);
                share *= 0.25;
            }
        }
        match errors.iter().rfind(|it| is_open(it, 1e3)) {
            Some(it) => Err(fault::contradiction(
                self.inputs[0],
                self.system.motion.surfaces[it.surface].line,
            )),
            None => Ok(()),
        }
    }
}
