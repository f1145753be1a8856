//! A formula's term of order k as a sum of others, and the list of such sums that makes an order.

use std::collections::{HashMap, HashSet};

use super::recurrence::{Cell, Convolution, Recurrence, Term};
use crate::graph::{Graph, Id};
use crate::{Layout, Tape};

/// A sum of slopes times terms of order k.
pub type Form = Vec<(Id, Slot)>;

/// Where a term of order k is. The last three bring a factor of their own, so they take no slope.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Slot {
    Column(u32),
    Scratch(u32),
    /// A column's term of order k − 1, over k: the term of its integral.
    Integral(u32),
    /// A column's term, times k.
    TimesOrder(u32),
    /// A scratch value, over k.
    OverOrder(u32),
}

/// Adds a multiple of one form to another.
pub fn add(graph: &mut Graph, sum: &mut Form, factor: Id, form: &[(Id, Slot)]) {
    for &(slope, slot) in form.iter().filter(|_| factor != Id::ZERO) {
        let slope = graph.mul(factor, slope);
        match sum.iter_mut().find(|term| term.1 == slot) {
            Some(term) => term.0 = graph.add(term.0, slope),
            None => sum.push((slope, slot)),
        }
    }
    sum.retain(|term| term.0 != Id::ZERO);
}

/// The work of one order.
#[derive(Default)]
pub struct Order {
    /// The formula that gives each column's order zero, from the flows on.
    columns: Vec<Id>,
    scratch: u32,
    /// Their results are counted from the start of the scratch, until that is known.
    convolutions: Vec<Convolution>,
    interiors: HashMap<[u32; 2], u32>,
    pub sums: Vec<(Slot, Form)>,
}

impl Order {
    pub fn column(&mut self, id: Id) -> u32 {
        self.columns.push(id);
        (Recurrence::FLOWS + self.columns.len() - 1) as u32
    }

    fn scratch(&mut self) -> u32 {
        self.scratch += 1;
        self.scratch - 1
    }

    /// The same form, worked out here and now if it has more than `longest` terms.
    pub fn shortened(&mut self, form: Form, longest: usize) -> Form {
        if form.len() <= longest {
            return form;
        }
        let slot = Slot::Scratch(self.scratch());
        self.sums.push((slot, form));
        vec![(Id::ONE, slot)]
    }

    /// The scratch place of the interior of two columns' product.
    pub fn convolution(&mut self, [a, b]: [u32; 2]) -> u32 {
        let key = [a.min(b), a.max(b)];
        self.interiors.get(&key).copied().unwrap_or_else(|| {
            let result = self.scratch();
            self.interiors.insert(key, result);
            self.convolutions.push(Convolution { a, b, result });
            result
        })
    }

    /// Turns x·a + x·b + … within a sum into one convolution, of x with a new column a + b + ….
    /// Any central force has such terms.
    fn gather_products(&mut self) {
        let mut uses = HashMap::<Slot, usize>::new();
        for &(_, slot) in self.sums.iter().flat_map(|it| &it.1) {
            *uses
                .entry(if let Slot::OverOrder(it) = slot { Slot::Scratch(it) } else { slot })
                .or_default() += 1;
        }
        let mut loose: HashMap<Slot, Convolution> =
            self.convolutions.iter().map(|&it| (Slot::Scratch(it.result), it)).collect();
        loose.retain(|slot, _| uses.get(slot) == Some(&1));
        let mut gathered = Vec::<(Slot, Form)>::new();
        for index in 0..self.sums.len() {
            let products = self.sums[index].1.iter().filter_map(|it| loose.get(&it.1));
            for a in products.flat_map(|it| [it.a, it.b]).collect::<Vec<_>>() {
                let partner = |slot: &Slot| {
                    loose.get(slot).filter(|it| it.a == a || it.b == a).map(|it| it.a ^ it.b ^ a)
                };
                let terms = self.sums[index].1.iter();
                let form: Form =
                    terms.filter_map(|it| Some((it.0, Slot::Column(partner(&it.1)?)))).collect();
                if form.len() < 2 {
                    continue;
                }
                self.sums[index].1.retain(|it| partner(&it.1).is_none());
                let b = match gathered.iter().find(|it| it.1 == form) {
                    Some(&(Slot::Column(column), _)) => column,
                    // An interior has no use for order zero.
                    _ => {
                        let column = self.column(Id::ZERO);
                        gathered.push((Slot::Column(column), form));
                        column
                    }
                };
                let result = self.convolution([a, b]);
                self.sums[index].1.push((Id::ONE, Slot::Scratch(result)));
            }
        }
        self.sums.extend(gathered);
    }

    /// Drops the work that none of the `wanted` columns needs.
    fn prune(&mut self, wanted: impl Iterator<Item = u32>) {
        let mut needs = HashMap::<Slot, Vec<Slot>>::new();
        let source = |&(_, slot): &(Id, Slot)| match slot {
            Slot::Scratch(it) | Slot::OverOrder(it) => Slot::Scratch(it),
            Slot::Column(it) | Slot::Integral(it) | Slot::TimesOrder(it) => Slot::Column(it),
        };
        needs.extend(self.sums.iter().map(|it| (it.0, it.1.iter().map(source).collect())));
        for &Convolution { a, b, result } in &self.convolutions {
            needs.insert(Slot::Scratch(result), [a, b].map(Slot::Column).into());
        }
        let (mut live, mut waiting) = (HashSet::new(), Vec::from_iter(wanted.map(Slot::Column)));
        while let Some(slot) = waiting.pop() {
            live.insert(slot);
            waiting.extend(needs.remove(&slot).unwrap_or_default());
        }
        self.sums.retain(|it| live.contains(&it.0));
        self.convolutions.retain(|it| live.contains(&Slot::Scratch(it.result)));
    }

    /// Puts the column that more convolutions share first in each, so that it is read once for all.
    fn share_operands(&mut self) {
        let mut uses = vec![0; Recurrence::FLOWS + self.columns.len()];
        self.convolutions.iter().flat_map(|it| [it.a, it.b]).for_each(|it| uses[it as usize] += 1);
        for Convolution { a, b, .. } in &mut self.convolutions {
            if (uses[*b as usize], *b) > (uses[*a as usize], *a) {
                std::mem::swap(a, b);
            }
        }
        self.convolutions.sort_by_key(|it| it.a);
    }

    pub fn finish(
        mut self,
        graph: &Graph,
        layout: Layout,
        wanted: impl Iterator<Item = u32>,
    ) -> Recurrence {
        self.gather_products();
        self.prune(wanted);
        self.share_operands();
        let slopes = self.sums.iter().flat_map(|it| &it.1).map(|term| term.0);
        let outputs: Vec<Id> = self.columns.iter().copied().chain(slopes).collect();
        let tape = Tape::new(graph, &outputs, layout);
        let (unit, columns) =
            (tape.numbers.len() as u32, (Recurrence::FLOWS + self.columns.len()) as u32);
        let (now, scratch) = (|column| Cell::Row(columns + column), |index| unit + 1 + index);
        let cell = |slot: Slot| match slot {
            Slot::Scratch(index) | Slot::OverOrder(index) => Cell::Fixed(scratch(index)),
            Slot::Column(column) | Slot::TimesOrder(column) => now(column),
            Slot::Integral(column) => Cell::Row(column),
        };
        let mut registers = tape.outputs[self.columns.len()..].iter().copied();
        let mut term = |(slope, slot): (Id, Slot)| {
            let register = Cell::Fixed(registers.next().unwrap_or_default());
            match (slot, graph.as_number(slope)) {
                (Slot::Integral(_), _) => Term::Product(now(Recurrence::INTEGRATOR), cell(slot)),
                (Slot::TimesOrder(_), _) => Term::Product(now(Recurrence::ORDER), cell(slot)),
                (Slot::OverOrder(_), _) => Term::Product(now(Recurrence::RECIPROCAL), cell(slot)),
                (_, Some(1.0)) => Term::Plus(cell(slot)),
                (_, Some(-1.0)) => Term::Minus(cell(slot)),
                _ => Term::Product(register, cell(slot)),
            }
        };
        let integrator = Term::Product(Cell::Fixed(unit), now(Recurrence::RECIPROCAL));
        let mut sums = vec![(now(Recurrence::INTEGRATOR), vec![integrator])];
        sums.extend(
            self.sums
                .into_iter()
                .map(|(result, form)| (cell(result), form.into_iter().map(&mut term).collect())),
        );
        self.convolutions.iter_mut().for_each(|it| it.result = scratch(it.result));
        let (unit, fixed, columns) =
            (unit as usize, scratch(self.scratch) as usize, columns as usize);
        Recurrence { tape, unit, fixed, columns, convolutions: self.convolutions, sums }
    }
}
