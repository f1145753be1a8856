//! Writing a rigged network's linear equations for the sparse solver.
//!
//! A taut link's δμ = (e·δd + excess)/compliance is put into the equations of its points, so the only
//! unknowns are the nodes: each point, and then each body's shift and turn.

use super::Rigging;
use crate::math::{matrix::Matrix, vector::Vector};
use crate::rope::network::sparse::{Assembly, Equations, Pattern};
use crate::rope::network::{Link, Network, Work};

pub type Blocks<'a, const N: usize> = Assembly<'a, Matrix<N>, N>;

#[derive(Clone, Debug, Default)]
pub struct Solver<const N: usize> {
    pattern: Pattern,
    blocks: Equations<Matrix<N>, N>,
    numbers: Equations<f64, N>,
}

impl<const N: usize> Solver<N> {
    pub fn cost(&self) -> u64 {
        self.pattern.cost() as u64
    }
}

impl<const N: usize> Blocks<'_, N> {
    /// δd.
    #[inline]
    pub(super) fn parted(&self, link: &Link<N>) -> Vector<N> {
        self.moved(link.ends[1]) - self.moved(link.ends[0])
    }
}

impl<const N: usize> Network<N> {
    /// Every pair of nodes that anything couples.
    fn couplings(&self) -> impl Iterator<Item = [usize; 2]> {
        let (Rigging { bends, pulleys, joints, .. }, links) = (&self.rigging, &self.links);
        let bent = bends
            .iter()
            .filter_map(|it| Some([links[it.before?].ends[0], links[it.after].ends[1]]));
        let reeved = pulleys.iter().flat_map(|pulley| {
            let ends = links[pulley.spans()].iter().flat_map(|link| link.ends);
            ends.clone().flat_map(move |a| ends.clone().map(move |b| [a, b]))
        });
        let jointed = joints.iter().flat_map(|joint| {
            let node = self.points.len() + 2 * joint.body;
            [[joint.point, node], [joint.point, node + 1], [node, node + 1]]
        });
        links.iter().map(|link| link.ends).chain(bent).chain(reeved).chain(jointed)
    }

    /// Orders the nodes afresh if what couples them has changed. Returns whether that could be done.
    pub fn fit_solver(&mut self) -> bool {
        let nodes = self.points.len() + 2 * self.rigging.bodies.len();
        if self.rigging.is_none() || self.work.solver.pattern.is_for(nodes, self.couplings()) {
            return true;
        }
        let Some(pattern) = Pattern::new(nodes, self.couplings().collect()) else { return false };
        let solver = &mut self.work.solver;
        solver.pattern = pattern;
        // So that a step finds the room already made.
        solver.blocks.begin(&solver.pattern);
        solver.numbers.begin(&solver.pattern);
        true
    }

    /// Fills in `moved` and `tightened`, of everything.
    pub(in crate::rope::network) fn solve_rigged(&mut self) {
        let Work { points: rows, links: own, contacts, solver, .. } = &mut self.work;
        let Rigging { bends, rods, pulleys, bodies, joints, .. } = &mut self.rigging;
        let (blocks, first) = (&mut solver.blocks.begin(&solver.pattern), rows.len());
        for (node, row) in rows.iter().enumerate().filter(|(_, row)| !row.is_held) {
            blocks.free(node, Matrix::diagonal(row.inertia), row.force);
        }
        for (number, body) in bodies.iter().enumerate() {
            body.iter().for_each(|body| body.stiffen(first + 2 * number, blocks));
        }
        for (link, row) in self.links.iter().zip(own.iter()) {
            if row.is_taut {
                let arm = row.arm * (1.0 / row.compliance);
                blocks
                    .tie(link.ends, Matrix::outer(arm, row.along) + Matrix::diagonal(row.sideways));
                blocks.push(link.ends[0], arm * row.excess);
                blocks.push(link.ends[1], arm * -row.excess);
            } else if row.sideways > 0.0 {
                blocks.tie(link.ends, Matrix::diagonal(row.sideways));
            }
        }
        for contact in contacts.iter().filter(|contact| contact.is_engaged()) {
            let points = contact.points[..1 + contact.site % 2].iter().enumerate();
            for (a, &pushed) in points.clone() {
                points.clone().for_each(|(b, &it)| blocks.add(pushed, it, contact.stiffness(a, b)));
            }
        }
        bends.iter().for_each(|bend| bend.stiffen(&self.links, own, blocks));
        rods.iter().for_each(|rod| rod.stiffen(self.links[rod.link].ends, blocks));
        pulleys.iter().for_each(|pulley| pulley.stiffen(&self.links, own, blocks));
        joints.iter().for_each(|joint| joint.stiffen(first + 2 * joint.body, blocks));

        blocks.solve();

        let mut sum = Vector::ZERO;
        for (node, row) in rows.iter_mut().enumerate() {
            row.moved = blocks.moved(node);
            sum += row.moved;
        }
        // A failure anywhere must show in the first point, as it does in a sweep.
        rows[0].moved += sum * 0.0;
        for (link, row) in self.links.iter().zip(own.iter_mut()) {
            row.tightened = match row.is_taut {
                true => (row.along.dot(blocks.parted(link)) + row.excess) / row.compliance,
                false => 0.0,
            };
        }
        for (number, body) in bodies.iter_mut().enumerate() {
            body.iter_mut().for_each(|body| body.follow(first + 2 * number, blocks));
        }
        pulleys.iter_mut().for_each(|pulley| pulley.tighten(&self.links, own, blocks));
        joints.iter_mut().for_each(|joint| joint.tighten(first + 2 * joint.body, blocks));
    }

    /// Fills in `moved` as if each link were only its `sideways` stiffness, in every direction.
    pub(in crate::rope::network) fn solve_isotropic(&mut self) {
        let Work { points: rows, links: own, solver, .. } = &mut self.work;
        let mut numbers = solver.numbers.begin(&solver.pattern);
        for (node, row) in rows.iter().enumerate().filter(|(_, it)| !(it.is_held || it.is_touching))
        {
            numbers.free(node, row.inertia, row.force);
        }
        for (link, row) in self.links.iter().zip(own).filter(|(_, row)| row.sideways > 0.0) {
            numbers.tie(link.ends, row.sideways);
        }
        numbers.solve();
        rows.iter_mut().enumerate().for_each(|(node, row)| row.moved = numbers.moved(node));
    }
}
