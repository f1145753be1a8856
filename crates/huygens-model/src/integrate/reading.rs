//! Where one part of the state goes within the latest step, from its polynomial.

use super::Integrator;
use super::polynomial::Polynomial;
use crate::taylor::Recurrence;

impl Integrator {
    fn series(&self, index: usize) -> Polynomial {
        let (pack, layout, unit) = (&self.packs[0], self.layout(), self.unit());
        let mut terms = smallvec::smallvec![pack.input(layout.variable(index), 0)];
        match index.checked_sub(layout.coordinates) {
            Some(flow) => terms.extend(pack.terms(Recurrence::FLOWS + flow).skip(1)),
            None => terms.extend(
                pack.terms(Recurrence::FLOWS + index)
                    .zip(1..)
                    .map(|(it, k)| it * unit / f64::from(k)),
            ),
        }
        Polynomial(terms)
    }

    /// The first time from `from` on at which it leaves an interval, and whether that is by the
    /// top. It is taken to be inside at `from`.
    pub fn leaves(&self, index: usize, [low, high]: [f64; 2], from: f64) -> Option<(f64, bool)> {
        let (unit, length) = (self.unit(), self.length());
        let grace = self.moment() / unit.abs();
        let first = self.share(from) + grace;
        if first >= length {
            return None;
        }
        let series = self.series(index);
        let exit = |(level, sign): (f64, f64)| {
            let mut room = Polynomial(series.0.iter().map(|it| sign * it).collect());
            room.0[0] -= sign * level;
            if first == grace && room.0[0].abs() <= 2.0 * (room.0[1] * grace).abs() {
                room.0[0] = 0.0;
            }
            // A step that an impact ends at the level has reached it, whatever the rounding.
            let touches = self.pending.is_some()
                && room.at(length) <= -room.slope(length) * grace
                && room.slope(length) < 0.0;
            Some((room.first_fall(first, length).or(touches.then_some(length))?, sign < 0.0))
        };
        let ends = [(low, 1.0), (high, -1.0)].into_iter().filter(|it| it.0.is_finite());
        let (s, is_top) = ends.filter_map(exit).min_by(|a, b| a.0.total_cmp(&b.0))?;
        Some((self.start() + unit * if s == grace { 0.0 } else { s }, is_top))
    }

    /// The least and the most that it is between two times.
    pub fn extent(&self, index: usize, times: [f64; 2]) -> [f64; 2] {
        let (series, [mut s, last]) = (self.series(index), times.map(|t| self.share(t)));
        let first = if self.length() > 0.0 { series.at(s) } else { series.0[0] };
        let mut extent = [first; 2];
        while s < last {
            let from = s + 1e-9 * last;
            let sign = series.slope(from).signum();
            let slope =
                series.0.iter().zip(0..).skip(1).map(|(term, k)| sign * term * f64::from(k));
            s = Polynomial(slope.collect()).first_fall(from.min(last), last).unwrap_or(last);
            extent = [extent[0].min(series.at(s)), extent[1].max(series.at(s))];
        }
        extent
    }
}
