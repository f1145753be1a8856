//! A rig in a saved game.

use alloc::vec::Vec;
use core::marker::PhantomData;

use serde::{Deserialize, Serialize};

use super::framework::{Framework, Load};
use super::{MAX_BALLS, Rig, build};
use crate::error::{Error, require};
use crate::math::Real;
use crate::rope::bounds::amount;
use crate::rope::chain::MAX_LOADS;
use crate::rope::network::saved::SavedNetwork;
use crate::rope::network::{Kind, Rod};
use crate::rope::saved::{List, Version, by_way_of};
use crate::rope::solver::{Member, Solver};
use crate::snapshot::Scratch;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Rig")]
struct Saved {
    version: Version,
    /// For each: its share of the strands' mass, the mass that it carries, the length of rope about it,
    /// and a ball's radius.
    points: List<[f64; 4]>,
    loads: List<Option<SavedLoad>>,
    network: SavedNetwork,
}

/// Its mass and its place, and for each strand of its way the points about the middle.
type SavedLoad = ([f64; 2], List<[u32; 2]>);

by_way_of!([const N: usize, T: Real] Rig<N, T>);

impl<const N: usize, T: Real> Rig<N, T> {
    fn to_saved(&self) -> Saved {
        let mut framework = self.framework.clone();
        framework.stop_sliding();
        framework.network.spread_mass();
        let Framework { network, masses, loads, .. } = &framework;
        let points = masses.iter().zip(&network.points);
        let load =
            |it: &Load| ([it.mass, it.place], List::of(&it.way, |it| it.map(|it| it as u32)));
        Saved {
            version: Version,
            points: List(
                points
                    .map(|(mass, it)| [mass[0] + it.mass, mass[1], it.exposure, it.radius])
                    .collect(),
            ),
            loads: List::of(loads, |it| it.as_ref().map(load)),
            network: SavedNetwork::new(network),
        }
    }

    fn from_saved(saved: Saved) -> Result<Self, Error> {
        let (mut network, mut masses, mut loads) = (saved.network.load()?, Vec::new(), Vec::new());
        network.spread_mass();
        for (point, &[own, carried, exposure, radius]) in
            network.points.iter_mut().zip(&saved.points.0)
        {
            let unspread = (amount("points", own)? - point.mass).max(0.0);
            masses.push([unspread, amount("points", carried)?]);
            (point.exposure, point.radius) =
                (amount("points", exposure)?, amount("points", radius)?);
        }
        let balls = network.points.iter().filter(|it| it.radius > 0.0).count();
        require(balls <= MAX_BALLS, "balls", "must number at most 8")?;
        for strand in &network.strands {
            let (link, mass) = (strand.links[0], strand.mass);
            let own = &network.links[link];
            if own.kind == Kind::Rod && !own.is_cut {
                network.rods.push(Rod { link, mass });
            }
        }
        for load in &saved.loads.0 {
            let Some(([mass, place], List(way))) = load else {
                loads.push(None);
                continue;
            };
            let (mass, place) =
                (amount("loads", *mass)?, amount("loads", *place)?.min(way.len() as f64 - 1.0));
            let way = way.iter().map(|it| it.map(|it| it as usize)).collect();
            loads.push(Some(Load { mass, way, place, path: [place; 2] }));
        }
        build::branch(&mut network);
        let mut framework = Framework::new(network, masses, loads);
        let is_sound = framework.is_sound() && framework.loads.len() <= MAX_LOADS;
        require(is_sound, "points and loads", "must be those of its network")?;
        framework.weigh();
        require(Solver::default().can_solve(&mut framework.network), "a rig", build::TANGLED)?;
        saved.network.tighten(&mut framework.network)?;
        Ok(Self { framework, solver: Scratch::default(), real: PhantomData })
    }
}
