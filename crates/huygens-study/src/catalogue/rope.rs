//! A rope pinned at one end, and what a bridge shares with it.

use huygens::Error;
use huygens::internal::rod_end;
use huygens::rope::{Collider, Rope};

use super::quantities::{ANGLE, DAMPING, GRAVITY, LENGTH};
use super::{Column, Listing, Preset, Setting};
use crate::Unit;
use crate::drawing::{Drawing, Role};
use crate::model::ticked::{self, Hand, Piece, TICK};
use crate::model::{Notes, Settings};

pub const ROPE_LENGTH: Setting = LENGTH.named("length", "the rope's length");
pub const LINKS: Setting =
    Setting::new("links", Unit::NONE, 20.0, [1.0, 100.0], "how many links").counted();
pub const ROPE_MASS: Setting =
    Setting::new("rope_mass", Unit::MASS, 1.0, [0.01, 5.0], "the rope's own mass");
pub const END_MASS: Setting =
    Setting::new("end_mass", Unit::MASS, 1.0, [0.0, 80.0], "the mass on its end");
pub const WIND: Setting =
    Setting::new("wind", Unit::SPEED, 0.0, [-20.0, 20.0], "the air's speed, towards +x");
pub const STRETCH: Column = Column::new("stretch", Unit::NONE);

pub static SYSTEM: Listing = Listing {
    name: "rope",
    title: "Rope",
    summary: "A rope that goes slack, snaps taut and does not stretch",
    equations: &[
        "mᵢ·aᵢ = mᵢ·g + Tᵢ·uᵢ − Tᵢ₋₁·uᵢ₋₁ − mᵢ·b(vᵢ − wind)",
        "T ≥ 0, and T = 0 while a link is slack",
    ],
    tex: &[
        r"m_i\ddot{\mathbf x}_i = m_i\mathbf g + T_i\hat{\mathbf u}_i - T_{i-1}\hat{\mathbf u}_{i-1} - m_i b\,(\dot{\mathbf x}_i - \mathbf w),\quad T_i \ge 0",
    ],
    suggestions: "Drag the weight, the knot or the pin. Hang 80 kg on it and graph the stretch: it \
        stays a few parts in ten thousand. Then give it a peg to wrap round, or a tension to break at.",
    settings: &[
        ROPE_LENGTH,
        LINKS,
        ROPE_MASS,
        END_MASS,
        GRAVITY,
        DAMPING.with_default(0.0),
        WIND,
        Setting::new(
            "peg_radius",
            Unit::LENGTH,
            0.0,
            [0.0, 0.3],
            "a peg half way down; 0 for none",
        ),
        Setting::new(
            "breaking_tension",
            Unit::FORCE,
            0.0,
            [0.0, 3000.0],
            "where it snaps; 0 for never",
        ),
        ANGLE.with_default(90_f64.to_radians()),
    ],
    columns: &[
        Column::TIME,
        Column::length("x"),
        Column::length("y"),
        STRETCH,
        Column::TENSION,
        Column::ENERGY,
    ],
    presets: &[
        Preset {
            name: "player",
            help: "80 kg on 2 m of light rope",
            settings: "length=2 links=40 rope_mass=0.4 end_mass=80 damping=0.4",
            duration: 10.0,
        },
        Preset {
            name: "slack",
            help: "one link, dropped from above, which falls and snaps taut",
            settings: "links=1 rope_mass=0.01 angle=140deg damping=0.4",
            duration: 10.0,
        },
        Preset {
            name: "peg",
            help: "wraps round a peg, and unwraps",
            settings: "length=2 links=40 rope_mass=0.1 peg_radius=0.08 angle=50deg damping=0.4",
            duration: 10.0,
        },
        Preset {
            name: "windy",
            help: "a chain with no weight, in a wind",
            settings: "end_mass=0 damping=1 wind=8 angle=0",
            duration: 10.0,
        },
    ],
    portrait: ["x", "y"],
    start: ticked::start::<Hanging>,
};

#[derive(Clone)]
struct Hanging(Rope<2, f64>);

impl Hanging {
    /// The pin, the knot in the middle and the end.
    fn point_of(&self, handle: usize) -> usize {
        (handle * self.0.links()).div_ceil(2).min(self.0.links())
    }
}

fn peg(settings: &Settings) -> Option<([f64; 2], f64)> {
    let radius = settings["peg_radius"];
    (radius > 0.0)
        .then(|| ([-radius.copysign(settings["angle"]), -0.5 * settings["length"]], radius))
}

impl Piece for Hanging {
    fn new(settings: &Settings) -> Result<Self, Error> {
        let end = rod_end(settings["length"], settings["angle"]);
        let mut hanging = Self(Rope::new([0.0; 2], end, settings["links"] as usize)?);
        hanging.retune(settings, settings).map(|()| hanging)
    }

    fn retune(&mut self, old: &Settings, settings: &Settings) -> Result<(), Error> {
        let rope = &mut self.0;
        retune(rope, old, settings)?;
        rope.set_end_mass(settings["end_mass"])?;
        rope.set_breaking_tension(Some(settings["breaking_tension"]).filter(|&it| it > 0.0))?;
        rope.clear_colliders();
        if let Some((centre, radius)) = peg(settings) {
            rope.add_collider(Collider::sphere(centre, radius)?.with_friction(0.1)?)?;
        }
        Ok(())
    }

    fn tick(&mut self, _: &Settings, _: f64, hand: Option<Hand>) -> Result<(), Error> {
        if let Some(hand) = hand {
            self.0.drag(self.point_of(hand.handle), hand.point).result()?;
        }
        self.0.step(TICK).result()
    }

    fn release(&mut self, handle: usize) {
        if handle > 0 {
            self.0.release(self.point_of(handle));
        }
    }

    fn notes(&self, settings: &Settings) -> Notes {
        let has_snapped = (0..self.0.links()).any(|link| self.0.is_cut(link));
        notes(settings, [("Tension at the pin", pull_on_pin(&self.0), Unit::FORCE)])
            .with_remark(has_snapped, "The rope has snapped. Reset to hang it again.")
    }

    fn cost(settings: &Settings) -> f64 {
        cost(settings)
    }

    fn energies(&self, _: &Settings) -> [f64; 2] {
        [self.0.kinetic_energy(), self.0.potential_energy()]
    }

    fn columns(&self, _: &Settings, row: &mut Vec<f64>) {
        row.extend(self.0.position(self.0.links()).unwrap_or_default());
        row.extend([self.0.stretch(), pull_on_pin(&self.0)]);
    }

    fn draw(&self, settings: &Settings, drawing: &mut Drawing) {
        let (length, place) = (settings["length"], |handle| {
            self.0.position(self.point_of(handle)).unwrap_or_default()
        });
        drawing.view =
            [-length, -length, length, length * (-libm::cos(settings["angle"])).max(0.15)];
        if let Some((centre, radius)) = peg(settings) {
            drawing.circle(Role::Support, centre, 0.9 * radius);
        }
        draw(&self.0, drawing);
        drawing.body(Role::Support, place(0), settings["rope_mass"]).size = 0.5;
        drawing.body(Role::Secondary, place(1), settings["rope_mass"] / settings["links"]).size =
            0.4;
        let weight = settings["end_mass"] + 0.5 * settings["rope_mass"] / settings["links"];
        drawing.body(Role::Primary, place(2), weight).size =
            (0.4 + 0.5 * libm::cbrt(settings["end_mass"])).min(1.5);
    }
}

/// Takes up the parameters that every rope has.
pub fn retune(rope: &mut Rope<2, f64>, old: &Settings, settings: &Settings) -> Result<(), Error> {
    if settings["length"] != old["length"] {
        rope.set_length(settings["length"])?;
    }
    if settings["links"] != old["links"] {
        rope.set_links(settings["links"] as usize)?;
    }
    rope.set_rope_mass(settings["rope_mass"])?;
    rope.set_gravity([0.0, -settings["gravity"]])?;
    rope.set_damping(settings["damping"])?;
    rope.set_wind([settings["wind"], 0.0]).result()
}

/// Figures, with what must be said of any rope.
pub fn notes<const N: usize>(
    settings: &Settings,
    figures: [(&'static str, f64, Unit); N],
) -> Notes {
    Notes::of(figures).with_remark(
        settings["wind"] != 0.0 && settings["damping"] == 0.0,
        "Wind pulls through the damping, which is 0. Raise that to feel it.",
    )
}

/// The whole force on the first pin: the first link's tension, and the half link that lies on it.
pub fn pull_on_pin(rope: &Rope<2, f64>) -> f64 {
    // Tension is a mean over a tick, so before the first it is taken from that tick.
    let ahead = (rope.ticks() == 0).then(|| rope.clone()).map(|mut rope| (rope.step(TICK), rope).1);
    let [x, y] = ahead.as_ref().unwrap_or(rope).force_on(0).unwrap_or_default();
    libm::hypot(x, y)
}

pub fn cost(settings: &Settings) -> f64 {
    (0.2 * settings["links"]).max(1.0)
}

/// A line for each piece between cuts.
pub fn draw(rope: &Rope<2, f64>, drawing: &mut Drawing) {
    let points: Vec<(usize, [f64; 2])> = rope.positions().enumerate().collect();
    for piece in points.chunk_by(|(link, _), _| !rope.is_cut(*link)) {
        drawing.line(Role::Link, piece.iter().map(|&(_, point)| point));
    }
}
