//! The frequency at which a record rings.

use std::f64::consts::{PI, TAU};

use crate::record::{Record, Sample};
use crate::statistics::mean;

/// A steady tone that lasts from the start of a record.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tone {
    /// In rad/s.
    pub frequency: f64,
    pub duration: f64,
    /// The sum of squares that it accounts for.
    pub energy: f64,
}

/// The most slots in one transform. A longer record shows its frequency well before its end.
const MAX_SLOTS: usize = 1 << 16;

/// The tone that accounts for the most. A ring that soon dies would drown in the noise after it,
/// so the first half, quarter and so on are searched as well as the whole.
pub fn strongest_tone(record: &[Sample]) -> Tone {
    // Slots finer than the samples cost nothing in accuracy, and take uneven times and gaps.
    let slot = record.typical_step().max(record.span() / (16 * record.len()) as f64);
    let fine = record.opening(slot * MAX_SLOTS as f64, 0);
    let mut best = Tone::default();
    let mut part = record;
    loop {
        let tone = peak(part, slot.max(part.span() / MAX_SLOTS as f64));
        if tone.energy > best.energy {
            best = tone;
        }
        let half = part.opening(0.5 * part.span(), 0);
        part =
            if half.len() > 8 * fine.len() { part.opening(0.125 * part.span(), 0) } else { half };
        if part.len() < 12 || part.span() <= 0.0 {
            return best;
        }
    }
}

fn peak(record: &[Sample], slot: f64) -> Tone {
    let slots = ((record.span() / slot) as usize).min(MAX_SLOTS) + 2;
    let mut bins = vec![[0.0; 2]; (2 * slots).max(512).next_power_of_two()];
    let centre = mean(&record.values());
    for Sample { time, value, .. } in record {
        bins[(((time - record[0].time) / slot + 0.5) as usize).min(slots)][0] += value - centre;
    }
    transform(&mut bins);
    let power = |k: usize| bins[k][0] * bins[k][0] + bins[k][1] * bins[k][1];
    let top = (1..bins.len() / 2).max_by(|&a, &b| power(a).total_cmp(&power(b))).unwrap_or(1);
    let [before, at, after] = [top - 1, top, top + 1].map(power);
    let shift = 0.5 * (after - before) / (2.0 * at - before - after + f64::MIN_POSITIVE);
    Tone {
        frequency: TAU * (top as f64 + shift.clamp(-0.5, 0.5)) / (bins.len() as f64 * slot),
        duration: record.span(),
        energy: 2.0 * at / record.len() as f64,
    }
}

/// Cooley and Tukey's Fourier transform, in place, of a power of two of complex numbers.
fn transform(bins: &mut [[f64; 2]]) {
    let times = |[a, b]: [f64; 2], [c, d]: [f64; 2]| [a * c - b * d, a * d + b * c];
    let shift = usize::BITS - bins.len().trailing_zeros();
    for i in 0..bins.len() {
        let mirror = i.reverse_bits() >> shift;
        if i < mirror {
            bins.swap(i, mirror);
        }
    }
    for half in (0..bins.len().trailing_zeros()).map(|level| 1 << level) {
        let (sin, cos) = libm::sincos(-PI / half as f64);
        for block in bins.chunks_exact_mut(2 * half) {
            let (evens, odds) = block.split_at_mut(half);
            let mut twiddle = [1.0, 0.0];
            for (even, odd) in evens.iter_mut().zip(odds) {
                let [x, y] = times(*odd, twiddle);
                (*even, *odd) = ([even[0] + x, even[1] + y], [even[0] - x, even[1] - y]);
                twiddle = times(twiddle, [cos, sin]);
            }
        }
    }
}
