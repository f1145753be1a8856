//! Finding the moment at which something happens.

/// Where `f` reaches zero, given `f(low) < 0 ≤ f(high)` and `0 ≤ low < high`. At the result,
/// `f` is not negative.
///
/// The Illinois method, which converges fast on smooth functions, then bisection of the bits,
/// which ends within 64 more calls on any.
pub fn rise_between(mut f: impl FnMut(f64) -> f64, mut low: f64, mut high: f64) -> f64 {
    let (mut below, mut above) = (f(low), f(high));
    let mut high_moved = None;
    for round in 0..96 {
        if above == 0.0 || high - low <= 2.0 * f64::EPSILON * high {
            break;
        }
        let margin = f64::EPSILON * high;
        let secant = low + (high - low) * (below / (below - above));
        let x = if round < 32 && secant.is_finite() {
            secant.max(low + margin).min(high - margin)
        } else {
            f64::from_bits(low.to_bits().midpoint(high.to_bits()))
        };
        let value = f(x);
        let reached = value >= 0.0;
        let stale = if high_moved == Some(reached) { 0.5 } else { 1.0 };
        if reached {
            (high, above, below) = (x, value, below * stale);
        } else {
            (low, below, above) = (x, value, above * stale);
        }
        high_moved = Some(reached);
    }
    high
}

/// The first point in (0, 1] where `f` rises to zero, even if it falls back at once.
///
/// `f` must be smooth on the scale of the interval, as anything is within an accepted step.
pub fn first_rise(mut f: impl FnMut(f64) -> f64) -> Option<f64> {
    const PARTS: usize = 6;
    let place = |index: usize| index as f64 / PARTS as f64;
    let samples: [f64; PARTS + 1] = core::array::from_fn(|index| f(place(index)));
    for index in 0..=PARTS {
        let (before, after) = (index.saturating_sub(1), (index + 1).min(PARTS));
        let here = samples[index];
        let is_highest = here >= samples[before] && here >= samples[after];
        // A peak between samples rises above them by less than their second difference.
        let middle = index.clamp(1, PARTS - 1);
        let bend = 2.0 * samples[middle] - samples[middle - 1] - samples[middle + 1];
        if here < 0.0
            && is_highest
            && here + bend >= 0.0
            && let Some(reached) = graze(&mut f, place(before), place(after))
        {
            return Some(rise_between(f, place(before), reached));
        }
        if here < 0.0 && samples[after] >= 0.0 {
            return Some(rise_between(f, place(index), place(after)));
        }
    }
    None
}

/// Climbs a single peak by golden sections, until `f` is no longer negative.
fn graze(f: &mut impl FnMut(f64) -> f64, mut low: f64, mut high: f64) -> Option<f64> {
    const SECTION: f64 = 0.381_966_011_250_105;
    let mut best = low + SECTION * (high - low);
    let mut height = f(best);
    while height < 0.0 && high - low > 1e-8 {
        let far = if high - best > best - low { high } else { low };
        let mut other = best + SECTION * (far - best);
        let value = f(other);
        if value > height {
            (best, other, height) = (other, best, value);
        }
        if other < best { low = other } else { high = other }
    }
    (height >= 0.0).then_some(best)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_root_is_found_in_an_interval_of_any_size() {
        let root = rise_between(|x| libm::atan(x * x - 2.0), 0.0, 1e150);
        assert!((root - core::f64::consts::SQRT_2).abs() < 1e-15);
    }

    #[test]
    fn a_graze_is_found_wherever_it_falls_between_samples() {
        for index in 1..100 {
            let peak = f64::from(index) / 100.0;
            let found = first_rise(|x| 1e-10 - (x - peak) * (x - peak)).unwrap();
            assert!((found - (peak - 1e-5)).abs() < 1e-12);
            assert_eq!(first_rise(|x| -1e-10 - (x - peak) * (x - peak)), None);
        }
    }
}
