//! Where a polynomial first falls below zero, however briefly.

use smallvec::SmallVec;

/// Its terms, from the constant up.
pub struct Polynomial(pub SmallVec<[f64; 32]>);

/// A value, a slope, and a bound on the curvature between 0 and there.
#[derive(Clone, Copy)]
struct Sample {
    at: f64,
    value: f64,
    slope: f64,
    bend: f64,
}

impl Polynomial {
    pub fn at(&self, s: f64) -> f64 {
        self.0.iter().rev().fold(0.0, |sum, term| sum * s + term)
    }

    pub fn slope(&self, s: f64) -> f64 {
        self.sample(s).slope
    }

    fn sample(&self, s: f64) -> Sample {
        let (mut value, mut slope, mut bend) = (0.0, 0.0, 0.0);
        for (k, &term) in self.0.iter().enumerate().skip(2).rev() {
            let k = k as f64;
            (value, slope, bend) =
                (value * s + term, slope * s + k * term, bend * s + k * (k - 1.0) * term.abs());
        }
        Sample {
            at: s,
            value: (value * s + self.0[1]) * s + self.0[0],
            slope: slope * s + self.0[1],
            bend,
        }
    }

    /// The first place from `from` to `to` at which it is negative. Both are positive.
    pub fn first_fall(mut self, from: f64, to: f64) -> Option<f64> {
        // A root at 0 is where the motion has just been, and would hide the rest.
        let zeros = self.0.iter().position(|&term| term != 0.0)?;
        self.0.drain(..zeros);
        self.0.resize(self.0.len().max(2), 0.0);
        let first = self.sample(from);
        if first.value < 0.0 { Some(from) } else { self.search(first, self.sample(to)) }
    }

    /// Halves an interval until its curvature shows that it has no root, or only one.
    fn search(&self, low: Sample, high: Sample) -> Option<f64> {
        let width = high.at - low.at;
        let is_monotonic = (low.slope + high.slope).abs() > high.bend * width;
        let is_clear = low.value.min(high.value) >= 0.125 * high.bend * width * width;
        if is_monotonic
            || is_clear
            || width <= 4.0 * f64::EPSILON * high.at
            || !high.bend.is_finite()
        {
            return (high.value < 0.0).then(|| self.refine(low, high));
        }
        let middle = self.sample(low.at + 0.5 * width);
        self.search(low, middle).or_else(|| self.search(middle, high))
    }

    /// Newton's method, kept within a bracket.
    fn refine(&self, mut low: Sample, mut high: Sample) -> f64 {
        let mut next = low.at + (high.at - low.at) * (low.value / (low.value - high.value));
        for _ in 0..200 {
            let is_inside = (low.at..=high.at).contains(&next);
            let here = self.sample(if is_inside { next } else { low.at.midpoint(high.at) });
            let change = here.value / here.slope;
            next = here.at - change;
            *if here.value < 0.0 { &mut high } else { &mut low } = here;
            // The error after this change is its square, times the curvature over twice the slope.
            if change * change * here.bend <= f64::EPSILON * (next * here.slope).abs()
                && change.abs() <= 1e-3 * next
            {
                break;
            }
        }
        if next.is_nan() { high.at } else { next.clamp(low.at, high.at) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_of_any_roots_is_found_however_close_the_next() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let first = 0.05 + 0.9 * random.f64();
            let gap = libm::pow(10.0, -5.0 * random.f64());
            let mut terms = SmallVec::from_slice(&[1.0]);
            for root in [first, first + gap, first + gap + 0.1 + random.f64(), 2.0 + random.f64()] {
                terms.push(0.0);
                (1..terms.len()).rev().for_each(|k| terms[k] -= terms[k - 1] / root);
            }
            let found = Polynomial(terms).first_fall(1e-12, 3.0).unwrap();
            assert!((found - first).abs() < 1e-12 / gap, "{found} for {first}");
        }
        assert_eq!(Polynomial([0.25 + 1e-12, -1.0, 1.0][..].into()).first_fall(1e-12, 1.0), None);
    }
}
