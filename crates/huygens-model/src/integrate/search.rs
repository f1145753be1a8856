//! Looking into a step that may hold an event, or that cannot be taken.

use super::events::{Crossing, Pending};
use super::pack::{LENGTH, REACH, SHORTEST, UNIT};
use super::polynomial::Polynomial;
use super::regime::{Kind, Watch};
use super::{Integrator, fault};
use crate::graph::Variable;
use crate::lanes::Lanes;
use crate::taylor::Recurrence;
use crate::{Error, Role};

/// What happens within this share of the time, or of the unit, happens at once.
const INSTANT: f64 = 16.0 * SHORTEST;
/// The share of its room within which a watch has nearly lost its sign.
const NEAR: f64 = 1e-4;
/// The most hops in a row, each four times as long as the last.
const MOST_HOPS: u32 = 10;

impl Integrator {
    /// How long an instant is.
    pub(super) fn moment(&self) -> f64 {
        INSTANT * self.start().abs().max(self.unit().abs())
    }

    /// Ends the proposed step at its first event.
    pub(super) fn search(&mut self) -> Result<(), Error> {
        if (self.length() * self.unit()).abs() <= SHORTEST * self.start().abs() {
            return self.retry();
        }
        let (mut length, mut first) = (self.length(), None);
        let watches = || self.regime().watches.iter().copied().enumerate();
        let is_when =
            |it: &(usize, Watch)| matches!(self.surface(it.1.surface).role, Role::When(_));
        for (index, watch) in watches().filter(|it| !is_when(it)) {
            if let Some((s, crossing)) =
                self.exit(index, watch, length).filter(|it| first.is_none() || it.0 < length)
            {
                (length, first) = (s, Some(crossing));
            }
            if length == 0.0 {
                break;
            }
        }
        // A `when` goes before another event at the same moment, which might turn the motion back.
        let mut slack = 4.0 * self.moment() / self.unit().abs();
        for (index, watch) in watches().filter(is_when) {
            let found = self.exit(index, watch, (length + slack).min(self.length()));
            if let Some((s, crossing)) =
                found.filter(|it| it.0 < length || (slack > 0.0 && it.1.is_some()))
            {
                (length, first, slack) = (s.min(length), Some(crossing), 0.0);
            }
        }
        if let Some(crossing) = first {
            // The unit follows bounces down as they die away.
            let least = 64.0 * INSTANT * (self.start() / self.unit()).abs();
            let reach = (4.0 * length).max(0.0625).max(least).min(self.packs[0].own(REACH, 0));
            self.set_own(LENGTH, length);
            self.set_own(REACH, reach);
            self.pending = crossing.map(Pending::Crossing);
        }
        Ok(())
    }

    /// Where a watch first loses its sign, within `length`; or comes so near to it that the step must end.
    fn exit(&self, index: usize, watch: Watch, length: f64) -> Option<(f64, Option<Crossing>)> {
        let (pack, touch) = (&self.packs[0], self.instant.touch(watch.surface));
        let branch = pack.input(Variable::Branch(watch.surface), 0);
        let (sign, side) = match watch.kind {
            _ if pack.floor(index) == f64::INFINITY => return None,
            // It has been exactly on the surface so far, and leaves it whichever way it first moves.
            Kind::Side if branch == 0.0 => {
                [pack.terms(watch.column).find(|&it| it != 0.0)?.signum()].map(|it| (-it, it))[0]
            }
            Kind::Side => (branch, -branch),
            Kind::Gap => (1.0, 1.0),
            Kind::Margin(side) => (1.0, side),
        };
        let mut series = Polynomial(pack.terms(watch.column).map(|it| sign * it).collect());
        let is_fresh = touch.is_on_surface && !matches!(watch.kind, Kind::Margin(_));
        series.0[0] = if is_fresh { touch.slack } else { series.0[0].max(pack.floor(index)) };

        // At a tangency, rounding can make each side seem to lead to the other. Each time that it
        // has, the sign is first looked at a little later.
        let patience = match self.surface(watch.surface).role {
            Role::When(_) if !touch.is_on_surface => 0,
            Role::Switch { .. } | Role::When(_) => touch.count.saturating_sub(1),
            _ => 2 * touch.count.saturating_sub(1),
        };
        let grace = self.moment() / self.unit().abs() * (1_u64 << patience.min(60)) as f64;
        let [room, speed] = [series.0[0], series.0[1]];
        // A root that is only grazed from here is lost in the rounding of the terms, as a narrow gate is
        // from afar. The step then ends short of it, and the next looks again.
        let mut from = grace;
        if room > 0.0 && grace < length {
            let mut nearly = Polynomial(series.0.clone());
            nearly.0[0] -= NEAR * room;
            from = nearly.first_fall(grace, length)?;
            if from > 4.0 * grace && -series.slope(from) * from < 0.1 * room {
                return Some((from, None));
            }
        }
        let s = match grace < length {
            true => Polynomial(series.0.clone()).first_fall(from, length)?,
            false => (patience == 0 && series.at(length) < 0.0).then_some(length)?,
        };
        let is_immediate = s <= grace;
        let s = if is_immediate { 0.0 } else { s };
        let is_on_surface = !is_immediate || is_fresh || room >= -2.0 * (speed * grace).abs();
        let rate = sign * series.slope(s) / self.unit();
        let pressure = -2.0 * series.0[2] / self.unit() / self.unit();
        Some((
            s,
            Some(Crossing { watch: index, side, rate, pressure, is_immediate, is_on_surface }),
        ))
    }

    /// Finds a way on from a step that cannot be taken: a shorter unit, or else a hop.
    ///
    /// A series cannot cross a point where a root's base is 0, though the motion does. Steps close
    /// in on it until the time can resolve no more, and Euler's method then hops over.
    fn retry(&mut self) -> Result<(), Error> {
        let (pack, t, regime) = (&self.packs[0], self.start(), self.regime().clone());
        let (unit, reach) = (self.unit(), pack.own(REACH, 0));
        let flows = || (Recurrence::FLOWS..).take(regime.layout.flows());
        let columns = flows().chain(regime.watches.iter().map(|it| it.column));
        let is_sound = columns.flat_map(|it| pack.terms(it).take(2)).all(f64::is_finite);
        let is_pinned = regime.bands.iter().enumerate().any(|(index, &(column, band))| {
            let mut terms = pack.terms(column);
            let [value, peak] =
                [terms.next().unwrap_or(0.0), pack.floor(regime.watches.len() + index)];
            let room = band.room(Lanes([value]), Lanes([peak]));
            room.iter().all(|it| it.0[0] < 1e-140) && terms.any(|it| it.abs() > 1e-140)
        });
        let shorter = Lanes([unit * reach.min(0.5)]).power_of_two().0[0];
        let is_stalled = shorter.abs() <= (2.0 * SHORTEST * t.abs()).max(1e-290);
        // A blow-up changes a speed by a good part of itself in however short a step.
        let bends = |column: usize| {
            let terms: Vec<f64> = pack.terms(column).map(f64::abs).collect();
            let rest =
                terms[2..].iter().rev().fold(0.0, |sum, term| sum * reach + term) * reach * reach;
            let is_quickening =
                pack.terms(column).skip(1).take(2).map(f64::signum).product::<f64>() > 0.0;
            is_quickening && rest > 1e-5 * (terms[0] + terms[1] * reach)
        };
        let is_clear = (t - self.jolted).abs() > 1e5 * SHORTEST * t.abs();
        if is_stalled && is_sound && is_clear && flows().any(bends) {
            return Err(fault::singular(t));
        }
        self.set_own(LENGTH, 0.0);
        if is_sound && !is_pinned && !is_stalled {
            self.set_own(UNIT, shorter);
        } else if self.instant.hops < MOST_HOPS {
            let scale = if self.instant.hops == 0 { t.abs().max(unit.abs()) } else { t.abs() };
            let hop = (4.0 * INSTANT * scale).max(if self.instant.hops == 0 {
                0.0
            } else {
                4.0 * unit.abs()
            });
            self.pending = Some(Pending::Hop { length: hop.copysign(unit), is_sound });
        } else {
            return Err(fault::diverged(t));
        }
        Ok(())
    }
}
