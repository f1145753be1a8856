//! A cable that resists bending, clamped at one end.

use std::f64::consts::{FRAC_PI_2, PI};

use huygens::internal::rod_end;
use huygens::{Error, Rope};

use super::quantities::{DAMPING, GRAVITY};
use super::rope::{self, LINKS, ROPE_LENGTH, ROPE_MASS, STRETCH, WIND};
use super::{Column, Listing, Preset, Setting};
use crate::Unit;
use crate::drawing::{Drawing, Role};
use crate::model::ticked::{self, Hand, Piece, TICK};
use crate::model::{Notes, Settings};

pub static SYSTEM: Listing = Listing {
    name: "cable",
    title: "Cable",
    summary: "A cable that resists bending, clamped at one end",
    equations: &["M = EI·(κ − κ₀)", "ρ·a = ρ·g + (T·u − M′·n)′ − ρ·b(v − wind)"],
    tex: &[
        r"M = EI\,(\kappa - \kappa_0),\quad \rho\,\ddot{\mathbf x} = \rho\,\mathbf g + (T\hat{\mathbf u} - M'\hat{\mathbf n})' - \rho b\,(\dot{\mathbf x} - \mathbf w)",
    ],
    suggestions: "Pull the tip down and let go. Change the number of links: the droop stays. Stand it \
        upright, and add mass to its end until it buckles, at Euler's load of π²EI/4L².",
    settings: &[
        ROPE_LENGTH,
        LINKS,
        ROPE_MASS.with_default(0.1),
        Setting::new("end_mass", Unit::MASS, 0.0, [0.0, 2.0], "the mass on its end"),
        Setting::new("bend_stiffness", Unit::BENDING, 0.5, [0.0, 5.0], "its stiffness, EI"),
        Setting::new(
            "clamp_angle",
            Unit::ANGLE,
            FRAC_PI_2,
            [-PI, PI],
            "the clamp's, from straight down",
        ),
        Setting::new("curl", Unit::ANGLE, 0.0, [-PI, PI], "how far its rest shape turns, κ₀·L"),
        GRAVITY,
        DAMPING.with_default(0.0),
        WIND,
    ],
    columns: &[Column::TIME, Column::length("x"), Column::length("y"), STRETCH, Column::ENERGY],
    presets: &[
        Preset {
            name: "ruler",
            help: "stiff enough to ring at 4 Hz",
            settings: "bend_stiffness=5",
            duration: 3.0,
        },
        Preset {
            name: "buckle",
            help: "a mast with a tenth more than Euler's load",
            settings: "bend_stiffness=5 clamp_angle=179deg end_mass=1.38 damping=1",
            duration: 20.0,
        },
        Preset {
            name: "tail",
            help: "curled at rest, in a wind",
            settings: "bend_stiffness=0.3 curl=150deg damping=1 wind=-6",
            duration: 10.0,
        },
    ],
    portrait: ["x", "y"],
    start: ticked::start::<Cable>,
};

#[derive(Clone)]
struct Cable {
    rope: Rope<2, f64>,
    /// The clamp's, on its way to the setting.
    angle: f64,
}

/// An arc that leaves the clamp at its angle.
fn rest_shape(settings: &Settings) -> Vec<[f64; 2]> {
    let (links, mut point) = (settings["links"], [0.0; 2]);
    let ends = (0..links as usize).map(|link| {
        let angle = settings["clamp_angle"] + settings["curl"] * (link as f64 + 0.5) / links;
        let [x, y] = rod_end(settings["length"] / links, angle);
        point = [point[0] + x, point[1] + y];
        point
    });
    [[0.0; 2]].into_iter().chain(ends).collect()
}

impl Piece for Cable {
    fn new(settings: &Settings) -> Result<Self, Error> {
        let rope = Rope::along(rest_shape(settings), settings["links"] as usize)?;
        let mut cable = Self { rope, angle: settings["clamp_angle"] };
        cable.rope.clamp(0, rod_end(1.0, cable.angle)).result()?;
        cable.retune(settings, settings).map(|()| cable)
    }

    fn retune(&mut self, old: &Settings, settings: &Settings) -> Result<(), Error> {
        rope::retune(&mut self.rope, old, settings)?;
        self.rope.set_end_mass(settings["end_mass"])?;
        self.rope.set_bend_stiffness(settings["bend_stiffness"])?;
        self.rope.set_rest_shape(rest_shape(settings))
    }

    fn tick(&mut self, settings: &Settings, _: f64, hand: Option<Hand>) -> Result<(), Error> {
        // The clamp turns to a new angle at up to half a turn a second.
        self.angle = settings["clamp_angle"].clamp(self.angle - PI * TICK, self.angle + PI * TICK);
        self.rope.clamp(0, rod_end(1.0, self.angle)).result()?;
        if let Some(Hand { point: [x, y], .. }) = hand {
            // A stiff cable cannot be pulled quite straight to one side.
            let share = (0.98 * settings["length"] / libm::hypot(x, y)).min(1.0);
            self.rope.pin(self.rope.links(), [x * share, y * share]).result()?;
        }
        self.rope.step(TICK).result()
    }

    fn release(&mut self, _: usize) {
        self.rope.release(self.rope.links());
    }

    fn cost(settings: &Settings) -> f64 {
        5.0 * rope::cost(settings)
    }

    fn notes(&self, settings: &Settings) -> Notes {
        rope::notes(settings, [])
    }

    fn energies(&self, _: &Settings) -> [f64; 2] {
        [self.rope.kinetic_energy(), self.rope.potential_energy()]
    }

    fn columns(&self, _: &Settings, row: &mut Vec<f64>) {
        row.extend(self.rope.position(self.rope.links()).unwrap_or_default());
        row.push(self.rope.stretch());
    }

    fn draw(&self, settings: &Settings, drawing: &mut Drawing) {
        drawing.frame_circle(settings["length"]);
        let [x, y] = rod_end(0.04 * settings["length"], self.angle);
        drawing.line(Role::Support, [[-y - x, x - y], [-y, x], [y, -x], [y - x, -x - y]]);
        drawing.line(Role::Bar, self.rope.positions());
        let (tip, links) = (self.rope.position(self.rope.links()), settings["links"]);
        let weight = settings["end_mass"] + 0.5 * settings["rope_mass"] / links;
        drawing.body(Role::Primary, tip.unwrap_or_default(), weight).size =
            (0.4 + 0.5 * libm::cbrt(settings["end_mass"])).min(1.5);
    }
}
