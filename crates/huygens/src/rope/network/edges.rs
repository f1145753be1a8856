//! What a network knows of how it bends over solids. `slide` decides by this.

use super::{Network, Passage, Touch};

/// In link lengths, for a limp rope and at most. What is curved more tightly meets links as well as
/// points. Points alone lie more quietly on what is wider, and it cannot slip between them.
const NARROW: [f64; 2] = [2.5, 40.0];
/// In bending lengths. A cable touches what is tighter than this at one place, where points would bump.
const BRIDGED: f64 = 4.0;

impl<const N: usize> Network<N> {
    /// Whether a link bears more than twice the weight of its whole strand.
    pub fn is_laden(&self, link: usize) -> bool {
        let weight = self.strands[self.strand_of(link)].mass * self.conditions.gravity.length();
        self.links[link].tension > 2.0 * weight
    }

    /// Whether it has a contact with a solid.
    pub fn is_lying(&self) -> bool {
        self.touches.iter().any(Touch::is_on_solid)
    }

    /// Whether there is such a link, and rope slides through its first point.
    pub fn is_at_edge(&self, link: usize) -> bool {
        self.links.get(link).is_some_and(|it| it.passage == Passage::Edge)
    }

    /// Whether a link is in a sleeve that no cut has opened.
    pub fn is_sleeved(&self, link: usize) -> bool {
        self.links[link].is_sleeved && self.is_at_edge(link) && self.is_at_edge(link + 1)
    }

    /// Notes which strands have a link on a solid, and so may begin to slide.
    pub fn find_edges(&mut self) {
        for touch in self.touches.iter().filter(|it| it.is_on_solid() && it.site.is_link()) {
            let strand = self.strand_of(touch.site.number());
            let strand = &mut self.strands[strand];
            strand.is_uneven |= strand.links().len() > 1 && !strand.is_reeved(&self.links);
        }
    }

    /// If this is an edge under a laden link that has a knot at one end, and can slide at the other: which end
    /// that is, and how far away. A strand's ends are knots, and so is the point under a load.
    pub fn knot_beside(&self, touch: &Touch<N>) -> Option<(usize, f64)> {
        let number = touch.site.number();
        let link =
            self.links.get(number).filter(|_| touch.site.is_link() && touch.is_on_solid())?;
        let links = self.strands[self.strand_of(number)].links();
        let is_knot = |it: usize| {
            [links.start, links.end].contains(&it) || self.links[it].passage == Passage::Walker
        };
        let end = (0..2).find(|end| is_knot(number + end))?;
        let distance = [touch.share, 1.0 - touch.share][end] * link.length;
        (links.len() > 1 && self.is_laden(number)).then_some((end, distance))
    }

    /// √(EI/weight): the length over which a bend dies away, under the weight of all that it carries.
    pub fn bending_length(&self) -> f64 {
        let weight = self.whole_mass() * self.conditions.gravity.length() + 1e-100;
        self.hinges.first().map_or(0.0, |it| crate::math::sqrt(it.stiffness / weight))
    }

    /// It stays as it is while the rope is reeled over a drum, which would otherwise jolt it.
    pub fn choose_narrow(&mut self) {
        let is_lying = self.is_lying();
        let bridged = BRIDGED * self.bending_length();
        for strand in &mut self.strands {
            let usual = bridged.clamp(NARROW[0] * strand.spacing(), NARROW[1] * strand.spacing());
            strand.narrow =
                if is_lying { strand.narrow.clamp(0.5 * usual, 4.0 * usual) } else { usual };
        }
    }

    /// The angle by which a line turns at the start of a link other than its first.
    pub fn turn_at(&self, link: usize) -> f64 {
        let [a, b] = [link - 1, link].map(|it| self.links[it].span(&self.points));
        libm::atan2(a.cross(b).length(), a.dot(b))
    }

    /// Whether that is over `angle`. Most turns are too slight to need an arctangent.
    #[inline]
    pub fn turns_more_than(&self, link: usize, angle: f64) -> bool {
        let (a, b) = (self.links[link - 1].span(&self.points), self.links[link].span(&self.points));
        let least = angle * a.dot(b);
        (least <= 0.0 || a.cross(b).squared() > least * least) && self.turn_at(link) > angle
    }

    /// Has each laden link keep its tension, though it has been laid across a corner.
    pub fn keep_deficits(&mut self, links: impl IntoIterator<Item = usize>) {
        for link in links {
            let (is_laden, strand) = (self.is_laden(link), &self.strands[self.strand_of(link)]);
            let (compliance, link) = (self.compliance(strand), &mut self.links[link]);
            let reach = link.length * (1.0 + compliance * link.elastic_tension) + link.surplus;
            let lack = (reach - link.span(&self.points).length()).clamp(0.0, 0.5 * link.length);
            link.deficit = if is_laden { lack } else { 0.0 };
        }
    }
}
