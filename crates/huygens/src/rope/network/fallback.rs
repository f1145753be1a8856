//! The last resort, when no step converges: follow the leader (Müller, Kim and Chentanez, 2012).

use super::newton::Step;
use super::{Kind, Level, Network};

impl<const N: usize> Network<N> {
    /// Each point coasts, and is then drawn after its neighbour on the side of a pin. Nothing gains
    /// speed by it.
    pub(super) fn trail(&mut self, step: Step, level: Level<N>) {
        self.guess(step);
        self.trail_rigging(step);
        let h = step.duration;
        // Here a point is stale until it has been placed.
        for (point, row) in self.points.iter().zip(&mut self.work.points) {
            row.is_stale = !row.is_held;
            if row.is_stale {
                row.shift = point.velocity * h;
            }
        }
        while let Some(first) = self.work.points.iter().position(|row| row.is_stale) {
            let count = self.links.len();
            let order = (0..count).chain((0..count).rev());
            if order.filter(|&link| self.draw_after(link, step)).count() == 0 {
                self.work.points[first].is_stale = false;
            }
        }
        self.search(step, level, 0);
        let rows = &mut self.work.points;
        for contact in self.work.contacts.iter().filter(|contact| !contact.is_waived) {
            let out = contact.normal * -contact.gap(rows).min(0.0);
            for &point in &contact.points[..1 + contact.site % 2] {
                if !rows[point].is_held {
                    rows[point].shift += out;
                }
            }
        }
        for (point, row) in self.points.iter_mut().zip(rows) {
            point.position += row.shift;
            point.velocity = (row.shift * (1.0 / h)).at_most(point.velocity.length());
        }
        self.links.iter_mut().for_each(|link| link.length += link.rate * h);
        self.surroundings.advance(step.part);
        self.allow_surplus();
    }

    /// Places one end of a link, if only the other has been placed, or breaks it in the attempt.
    fn draw_after(&mut self, index: usize, step: Step) -> bool {
        let (link, rows) = (&mut self.links[index], &mut self.work.points);
        let [a, b] = link.ends;
        if link.is_cut
            || matches!(link.kind, Kind::Stop | Kind::Span)
            || rows[a].is_stale == rows[b].is_stale
        {
            return false;
        }
        let [ahead, behind] = if rows[b].is_stale { [a, b] } else { [b, a] };
        let span = (self.points[behind].position - self.points[ahead].position)
            + (rows[behind].shift - rows[ahead].shift);
        let drawn = span.at_most(self.work.links[index].rest_length) - span;
        let pull = self.points[behind].mass * drawn.length() * step.share
            / (step.duration * step.duration);
        if pull > self.conditions.breaking_tension {
            (link.is_cut, link.density) = (true, 0.0);
            return false;
        }
        rows[behind].shift += drawn;
        rows[behind].is_stale = false;
        true
    }
}
