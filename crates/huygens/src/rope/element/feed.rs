//! Rope that is fed to a link, over a pulley or an edge or from a winch.
//!
//! A length q is a node of its own, and a link's length is l + Σ share·q. The force on q is Σ share·T,
//! so where rope passes from one link to the next, their tensions are equal. A point that stays at an
//! edge while the rope passes is an Eulerian node (Sueda, Jones, Levin and Pai, 2011).

use super::scalar;
use super::stretch::Stretch;
use crate::math::{matrix::Matrix, sparse::Equations, vector::Vector};

#[derive(Clone, Copy, Debug)]
pub struct Feed {
    pub link: usize,
    pub node: usize,
    pub share: f64,
}

/// Each taut link that is fed, with its feeds. Those are in the order of their links.
fn each_taut<'a, const N: usize>(
    feeds: &'a [Feed],
    links: &'a [Stretch<N>],
) -> impl Iterator<Item = (&'a Stretch<N>, &'a [Feed])> {
    feeds
        .chunk_by(|a, b| a.link == b.link)
        .map(|it| (&links[it[0].link], it))
        .filter(|it| it.0.is_taut)
}

/// Sums a quantity of the nodes into one of each link's `fed`.
pub fn gather<const N: usize>(
    feeds: &[Feed],
    links: &mut [Stretch<N>],
    part: usize,
    of: impl Fn(usize) -> Vector<N>,
) {
    for own in feeds.chunk_by(|a, b| a.link == b.link) {
        links[own[0].link].fed[part] = own.iter().map(|feed| feed.share * of(feed.node).0[0]).sum();
    }
}

pub fn edges<const N: usize>(
    feeds: &[Feed],
    links: &[Stretch<N>],
    edges: &mut dyn FnMut(usize, usize),
) {
    for own in feeds.chunk_by(|a, b| a.link == b.link) {
        for (index, feed) in own.iter().enumerate() {
            let others =
                links[feed.link].ends.into_iter().chain(own[..index].iter().map(|it| it.node));
            others.for_each(|other| edges(other, feed.node));
        }
    }
}

/// Passes a tension of each link on to its feeds.
pub fn push<const N: usize>(
    feeds: &[Feed],
    links: &[Stretch<N>],
    tension: impl Fn(&Stretch<N>) -> f64,
    equations: &mut Equations<N>,
) {
    for (link, own) in each_taut(feeds, links) {
        own.iter().for_each(|feed| equations.push(feed.node, scalar(feed.share * tension(link))));
    }
}

/// Adds the Jacobian, once the links have been assembled.
pub fn stiffen<const N: usize>(feeds: &[Feed], links: &[Stretch<N>], equations: &mut Equations<N>) {
    for (link, own) in each_taut(feeds, links) {
        for (index, feed) in own.iter().enumerate() {
            let pulled = scalar(feed.share * link.stiffness);
            for (end, sign) in link.ends.into_iter().zip([1.0, -1.0]) {
                let blocks = [
                    Matrix::outer(link.arm * sign, pulled),
                    Matrix::outer(pulled, link.along * sign),
                ];
                equations.couple([end, feed.node], blocks);
            }
            let block = |other: &Feed| Matrix::outer(pulled, scalar(other.share));
            equations.stiffen(feed.node, block(feed));
            own[..index]
                .iter()
                .for_each(|it| equations.couple([feed.node, it.node], [block(it); 2]));
        }
    }
}
