//! The narrow phase: one pair of convex things, all the way through a step.

use crate::math::{Number, vector::Vector};

/// The share of their distance within which two things must not pass on the way.
pub const DEEP: f64 = 0.5;

/// Where two things are closest at one moment.
#[derive(Clone, Copy, Debug)]
pub struct Closest<const N: usize> {
    /// Towards the first.
    pub normal: Vector<N>,
    pub distance: f64,
    /// How far along each it is, if that is a link; and the place on the second.
    pub shares: [f64; 2],
    pub point: Vector<N>,
}

/// A plane that keeps two things apart through a step.
#[derive(Clone, Copy, Debug)]
pub struct Separation<const N: usize> {
    /// As it is part way through, but with the distance at the start.
    pub secant: Closest<N>,
    /// At the start, and at the end or where they first go deep.
    pub ends: [Closest<N>; 2],
    /// The share of the step at which that is, and the gap that they would end with.
    pub time: f64,
    pub gap: f64,
}

/// Follows two things that must keep `radius` apart, but for the little that they have `sunk`.
/// `closest` measures them at a share of the step,
/// `motion` is the whole step's relative shift at two shares, and no point shifts by more than `travel`.
/// There is nothing if they end more than `margin` clear, or at shares that are not wanted.
///
/// A pair that would go deep on the way is stopped where it first does, by conservative advancement
/// (Mirtich, 1996), so nothing tunnels.
#[inline(always)]
pub fn follow<const N: usize>(
    closest: impl Fn(f64) -> Closest<N>,
    motion: impl Fn([f64; 2]) -> Vector<N>,
    is_wanted: impl Fn([f64; 2]) -> bool,
    [radius, sunk, margin, travel]: [f64; 4],
) -> Option<Separation<N>> {
    let (deep, mut last, mut time) = (DEEP * radius, closest(1.0), 1.0);
    if last.distance - travel >= deep
        && (last.distance - radius >= margin || !is_wanted(last.shares))
    {
        return None;
    }
    let first = closest(0.0);
    if first.distance - radius - travel > margin {
        return None;
    }
    let opening = |it: &Closest<N>| it.normal.dot(motion(it.shares));
    let is_clear = last.normal == first.normal
        || first.distance.smaller(first.distance + opening(&first)) >= deep
        || last.distance.smaller(last.distance - opening(&last)) >= deep;
    if !is_clear {
        let (mut now, mut at) = (first, 0.0);
        let is_met = (0..12).all(|_| {
            let end = now.distance + (1.0 - at) * opening(&now);
            if now.distance > 1.2 * deep && end < deep {
                at += (1.0 - at) * (now.distance - deep) / (now.distance - end);
                now = closest(at);
                return true;
            }
            end < deep || at == 0.0 && now.distance < deep
        });
        if is_met {
            (last, time) = (now, at);
        }
    }
    let end = last.distance + (1.0 - time) * opening(&last);
    if end - radius >= margin || !is_wanted(last.shares) {
        return None;
    }
    // Distance is convex, so some normal between the two gives its change exactly.
    let (least, most) = (opening(&first), opening(&last));
    let share = if most == least {
        0.5
    } else {
        ((end - first.distance - least) / (most - least)).clamp(0.0, 1.0)
    };
    // One that arrives from outside the last plane, as from a face that is flush with it, needs no other.
    let is_arriving = first.distance > radius && end - most >= radius - sunk;
    let secant = if first.normal.dot(last.normal) > 0.5 && !is_arriving {
        let normal = first.normal.towards(last.normal, share);
        let scale = 1.0 / normal.length();
        Closest {
            normal: normal * scale,
            distance: radius + (first.distance - radius) * scale,
            shares: [0, 1]
                .map(|it| first.shares[it] + (last.shares[it] - first.shares[it]) * share),
            point: first.point.towards(last.point, share),
        }
    } else {
        Closest { distance: end - most, ..last }
    };
    Some(Separation { secant, ends: [first, last], time, gap: end - radius })
}
