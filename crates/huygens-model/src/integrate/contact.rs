//! Impacts, lasting contact and sticking.

use smallvec::SmallVec;

use super::jumps::Jump;
use super::{Integrator, System, fault};
use crate::graph::{Id, Variable, on};
use crate::{Error, Role, Tape};

/// A speed that holds less than this share of the motion's, in the kinetic metric, is rounding error.
const STILL: f64 = 1e-11;
/// How many times its rounding error a gap must be, to be more than a held motion's drift.
pub const DRIFT: f64 = 1e6;
/// After so many impacts at one moment, the bodies are taken to have run together.
const MOST_IMPACTS: usize = 2000;

type Vector = SmallVec<[f64; 4]>;

/// A restraint, at one state.
pub struct Contact {
    pub surface: usize,
    /// Its function, and a bound on the rounding error in that.
    pub gap: f64,
    pub noise: f64,
    /// Its level: how fast it opens, or slides.
    pub speed: f64,
    pub bounce: f64,
    /// J, and M⁻¹·Jᵀ.
    pub normal: Vector,
    pub direction: Vector,
}

/// Restraints that are independent, made orthogonal in the kinetic metric.
#[derive(Clone, Default)]
pub struct Basis(Vec<Row>);

#[derive(Clone)]
pub struct Row {
    normal: Vector,
    pub direction: Vector,
    /// The speed that a unit impulse gives.
    pub mobility: f64,
}

pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

impl Basis {
    pub fn of<'a>(contacts: impl IntoIterator<Item = &'a Contact>) -> Self {
        let mut basis = Self::default();
        contacts.into_iter().for_each(|it| _ = basis.push(it));
        basis
    }

    /// What is left of a restraint while these hold, unless they fix it.
    pub fn reduce(&self, contact: &Contact) -> Option<Row> {
        let (mut normal, mut direction) = (contact.normal.clone(), contact.direction.clone());
        for row in &self.0 {
            let share = dot(&normal, &row.direction) / row.mobility;
            for i in (0..normal.len()).filter(|_| share != 0.0) {
                (normal[i], direction[i]) =
                    (normal[i] - share * row.normal[i], direction[i] - share * row.direction[i]);
            }
        }
        let mobility = dot(&normal, &direction);
        (mobility > 1e-13 * dot(&contact.normal, &contact.direction)).then_some(Row {
            normal,
            direction,
            mobility,
        })
    }

    /// Adds a restraint, unless the others fix it.
    pub fn push(&mut self, contact: &Contact) -> Option<&Row> {
        self.reduce(contact).map(|row| &*self.0.push_mut(row))
    }
}

impl System {
    /// Each restraint, and twice the kinetic energy.
    pub(super) fn contacts(&self, inputs: &[f64]) -> (Vec<Contact>, f64) {
        let (surfaces, n) = (&self.motion.surfaces, self.layout.coordinates);
        let restraints: Vec<usize> =
            (0..surfaces.len()).filter(|&it| surfaces[it].is_restraint()).collect();
        let tape = self.contacts.get_or_init(|| {
            let graph = &mut self.graph.clone();
            let (holds, speeds) =
                (self.holds(graph, &restraints), self.state(graph)[n..2 * n].to_vec());
            let momenta: Vec<Id> =
                self.motion.mass.chunks(n).map(|row| graph.dot(row, &speeds)).collect();
            let functions: Vec<Id> = restraints.iter().map(|&it| surfaces[it].function).collect();
            let (mut outputs, noises) =
                (vec![graph.dot(&momenta, &speeds)], graph.rounding(&functions));
            for (row, &surface) in restraints.iter().enumerate() {
                let bounce = if let Role::Limit { bounce } = surfaces[surface].role {
                    bounce
                } else {
                    Id::ZERO
                };
                outputs.extend([
                    functions[row],
                    graph.scale(f64::EPSILON, noises[row]),
                    holds.levels[row],
                    bounce,
                ]);
                outputs.extend(holds.slopes[row][..n].iter().chain(&holds.directions[row][..n]));
            }
            Tape::new(graph, &outputs, self.layout)
        });
        let outputs = tape.evaluate(inputs);
        let contact = |(it, surface): (&[f64], usize)| {
            let (normal, direction) = (it[4..4 + n].into(), it[4 + n..].into());
            Contact {
                surface,
                gap: it[0],
                noise: it[1],
                speed: it[2],
                bounce: it[3],
                normal,
                direction,
            }
        };
        (outputs[1..].chunks(4 + 2 * n).zip(restraints).map(contact).collect(), outputs[0])
    }

    pub(super) fn has_restraints(&self) -> bool {
        self.motion.surfaces.iter().any(|it| it.is_restraint())
    }

    /// Whether a restraint is on the places, rather than on the speeds.
    pub(super) fn is_on_places(&self, surface: usize) -> bool {
        !self.graph.depends(self.motion.surfaces[surface].function, on::SPEED)
    }
}

impl Contact {
    /// Whether it opens, closes or slides by more than rounding error.
    pub fn moves(&self, vigour: f64) -> bool {
        self.speed * self.speed > STILL * STILL * vigour * dot(&self.normal, &self.direction)
    }
}

impl Integrator {
    fn contacts(&mut self) -> Vec<Contact> {
        let (contacts, vigour) = self.system.contacts(&self.packs[0].inputs(0));
        (self.instant.vigour, self.most_vigour) =
            (self.instant.vigour.max(vigour), self.most_vigour.max(vigour));
        contacts
    }

    /// Whether an impulse on a restraint is rounding error, beside the most motion that there has been.
    pub(super) fn is_negligible(&mut self, surface: usize, impulse: f64) -> bool {
        let contact = self
            .surface(surface)
            .is_restraint()
            .then(|| self.contacts().into_iter().find(|it| it.surface == surface));
        contact.flatten().is_some_and(|it| {
            !Contact { speed: impulse * dot(&it.normal, &it.direction), ..it }
                .moves(self.most_vigour)
        })
    }

    fn is_held(&self, contact: &Contact) -> bool {
        self.regime().held.contains(&contact.surface)
    }

    fn is_limit(&self, contact: &Contact) -> bool {
        matches!(self.surface(contact.surface).role, Role::Limit { .. })
    }

    /// The constraints that are held, which are all but those that repeat others.
    fn constraints(&self) -> Vec<usize> {
        let held = self.regime().held.iter().copied();
        held.filter(|&it| matches!(self.surface(it).role, Role::Constraint)).collect()
    }

    /// Takes each impact that is due, the fastest in the kinetic metric first, and then lets go of
    /// what has been knocked loose. Says whether there was any.
    pub(super) fn collide(&mut self) -> Result<bool, Error> {
        if !self.system.has_restraints() {
            return Ok(false);
        }
        let (constraints, mut contacts, mut struck) =
            (self.constraints(), self.contacts(), Vec::new());
        let basis = Basis::of(contacts.iter().filter(|it| constraints.contains(&it.surface)));
        for count in 0..=MOST_IMPACTS {
            let touches = |it: &Contact| {
                let reach = if self.is_held(it) { DRIFT * it.noise } else { 4.0 * it.noise };
                self.instant.touch(it.surface).is_on_surface
                    || it.gap <= reach + it.speed.abs() * self.moment()
            };
            let closes = |it: &&Contact| {
                self.is_limit(it)
                    && it.speed * self.unit() < 0.0
                    && it.moves(self.instant.vigour)
                    && touches(it)
            };
            let energy =
                |it: &Contact| Some(0.5 * it.speed * it.speed / basis.reduce(it)?.mobility);
            let fastest = contacts
                .iter()
                .rev()
                .filter(closes)
                .filter_map(|it| Some((it, energy(it)?)))
                .max_by(|a, b| a.1.total_cmp(&b.1));
            let Some((contact @ &Contact { surface, bounce, gap, .. }, energy)) = fastest else {
                break;
            };
            // What rounding leaves of the gap would outlast the bounces, and be taken for their height.
            if let Some(row) =
                basis.reduce(contact).filter(|_| gap != 0.0 && !self.is_held(contact))
            {
                for (index, part) in row.direction.iter().enumerate().filter(|it| *it.1 != 0.0) {
                    let place = Variable::Position(index);
                    self.set(place, self.packs[0].input(place, 0) - gap * (part / row.mobility));
                }
            }
            // A bounce that is lower than that rounding could be fed by it for ever.
            let is_last = contact.speed * contact.speed
                < 2.0 * self.instant.touch(surface).pressure * contact.noise;
            let (held, kept) = (
                [&constraints[..], &[surface]].concat(),
                if is_last { 0.0 } else { bounce * bounce },
            );
            if count == MOST_IMPACTS {
                self.run_together(&struck);
            } else if self.leap(if is_last { Jump::Projection(held) } else { Jump::Impact(held) }) {
                self.dissipated += energy * (1.0 - kept);
                self.instant.touch_mut(surface).is_on_surface = true;
                if contact.moves(self.most_vigour) {
                    self.record(self.surface(surface).line);
                }
            } else {
                return Err(fault::singular(self.start()));
            }
            struck.extend((!struck.contains(&surface)).then_some(surface));
            contacts = self.contacts();
        }
        for contact in contacts.iter().filter(|it| !constraints.contains(&it.surface)) {
            let has_parted = self.is_limit(contact)
                && contact.gap > DRIFT * contact.noise
                && !self.instant.touch(contact.surface).is_on_surface;
            if self.is_held(contact) && (has_parted || contact.moves(self.instant.vigour)) {
                let is_limit = self.is_limit(contact);
                self.release(contact.surface, if is_limit { 1.0 } else { contact.speed.signum() });
                self.instant.touch_mut(contact.surface).is_on_surface = is_limit && !has_parted;
            }
        }
        if !struck.is_empty() {
            self.unsettle();
        }
        Ok(!struck.is_empty())
    }

    /// The end of an endless run of impacts among some limits: none of them moves.
    fn run_together(&mut self, struck: &[usize]) {
        let (contacts, before) = self.system.contacts(&self.packs[0].inputs(0));
        let (constraints, mut basis) = (self.constraints(), Basis::default());
        let find = |surface: &usize| contacts.iter().find(|it| it.surface == *surface);
        let held =
            constraints.iter().chain(struck).filter_map(find).filter(|it| basis.push(it).is_some());
        self.jump(Jump::Projection(held.map(|it| it.surface).collect()));
        self.dissipated += 0.5 * (before - self.system.contacts(&self.packs[0].inputs(0)).1);
    }

    /// Lets go of each switch that the motion slid along, and forgets having been on any, after a jump.
    fn unsettle(&mut self) {
        let switches = self
            .system
            .motion
            .surfaces
            .iter()
            .enumerate()
            .filter(|it| matches!(it.1.role, Role::Switch { .. }));
        for surface in Vec::from_iter(switches.map(|it| it.0)) {
            if self.regime().held.contains(&surface) {
                self.release(surface, 0.0);
            }
            self.instant.touch_mut(surface).is_on_surface = false;
        }
    }

    /// Makes the constraints hold again after a `when` line, and refuses a state beyond a limit.
    pub(super) fn reseat(&mut self) -> Result<(), Error> {
        self.unsettle();
        let constraints = self.constraints();
        if !constraints.is_empty() {
            let mut inputs = self.packs[0].inputs(0);
            self.system.settle_places(&mut inputs, false)?;
            (0..self.layout().coordinates)
                .for_each(|i| self.set(Variable::Position(i), inputs[1 + i]));
            self.jump(Jump::Projection(constraints));
        }
        let contacts = if self.system.has_restraints() { self.contacts() } else { Vec::new() };
        let is_beyond = |it: &&Contact| {
            self.is_limit(it) && it.gap < -DRIFT * it.noise - 4.0 * it.speed.abs() * self.moment()
        };
        match contacts
            .iter()
            .filter(|it| !self.instant.touch(it.surface).is_on_surface)
            .find(is_beyond)
        {
            Some(it) => Err(fault::beyond_limit(self.start(), self.surface(it.surface).line)),
            None => Ok(()),
        }
    }

    /// The rounding error in a restraint's function, if those that are held already fix it.
    fn is_fixed(&mut self, surface: usize) -> Option<f64> {
        let contacts = if self.regime().held.is_empty() { Vec::new() } else { self.contacts() };
        let basis = Basis::of(contacts.iter().filter(|it| self.is_held(it)));
        contacts
            .iter()
            .find(|it| it.surface == surface && basis.reduce(it).is_none())
            .map(|it| it.noise)
    }

    /// Begins a lasting contact. If other holds fix the limit, they are trusted to keep it, and if
    /// they turn out not to, it takes the place of the other contacts.
    pub(super) fn rest_on(&mut self, surface: usize) {
        if let Some(noise) = self.is_fixed(surface) {
            if self.instant.touch(surface).slack == 0.0 {
                self.instant.touch_mut(surface).slack = DRIFT * noise + f64::MIN_POSITIVE;
                return;
            }
            for other in self.regime().held.clone() {
                if matches!(self.surface(other).role, Role::Limit { .. })
                    && self.is_fixed(surface).is_some()
                {
                    self.release(other, 1.0);
                    self.instant.touch_mut(other).is_on_surface = true;
                }
            }
        }
        if self.is_fixed(surface).is_none() {
            self.hold(surface);
        }
    }

    /// Looks again at a constraint that repeated others, now that it has strayed. It is held if they
    /// no longer fix it, and given more leeway if that was only rounding.
    pub(super) fn doubt(&mut self, surface: usize, column: usize) -> Result<(), Error> {
        let soon = self.packs[0]
            .terms(column)
            .skip(1)
            .zip(1..)
            .map(|(term, k)| (term * libm::pow(1e-4, k.into())).abs())
            .sum::<f64>();
        self.project();
        let Some(noise) = self.is_fixed(surface) else {
            self.hold(surface);
            return Ok(());
        };
        let gap = self.system.functions.evaluate(&self.packs[0].inputs(0))[surface].abs();
        let leeway = self.packs[0].input(Variable::Branch(surface), 0);
        if gap > 100.0 * DRIFT * noise && gap > 0.5 * leeway && leeway > 0.0 {
            return Err(fault::contradiction(self.start(), self.surface(surface).line));
        }
        self.set(Variable::Branch(surface), (DRIFT * noise).max(soon).max(2.0 * leeway.max(gap)));
        Ok(())
    }

    /// Friction whose speed other holds fix keeps the force that it has, and is not watched until they change.
    pub(super) fn stick(&mut self, surface: usize, watch: usize) {
        if self.is_fixed(surface).is_none() {
            return self.hold(surface);
        }
        self.packs.iter_mut().for_each(|pack| pack.set_floor(watch, f64::INFINITY));
    }
}
