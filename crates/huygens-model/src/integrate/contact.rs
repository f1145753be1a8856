//! Each restraint at one state, and which of them are independent.

use smallvec::SmallVec;

use super::{Integrator, System};
use crate::graph::{Id, on};
use crate::{Role, Tape};

/// A speed that holds less than this share of the motion's, in the kinetic metric, is rounding error.
pub const STILL: f64 = 1e-11;
/// How many times its rounding error a gap must be, to be more than a held motion's drift.
pub const DRIFT: f64 = 1e6;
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

/// Over the length of the shorter.
#[inline]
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
    pub(super) fn contacts(&mut self) -> Vec<Contact> {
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

    pub(super) fn is_held(&self, contact: &Contact) -> bool {
        self.regime().held.contains(&contact.surface)
    }

    pub(super) fn is_limit(&self, contact: &Contact) -> bool {
        matches!(self.surface(contact.surface).role, Role::Limit { .. })
    }

    /// The constraints that are held, which are all but those that repeat others.
    pub(super) fn constraints(&self) -> Vec<usize> {
        let held = self.regime().held.iter().copied();
        held.filter(|&it| matches!(self.surface(it).role, Role::Constraint)).collect()
    }
}
