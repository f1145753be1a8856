//! The rope that is only for show.

use huygens::rope::SpringyCurve;
use huygens::{Error, Tuning};

use super::{Column, Listing, Preset, Setting};
use crate::Unit;
use crate::drawing::{Drawing, Role};
use crate::model::Settings;
use crate::model::ticked::{self, Hand, Piece, TICK};

pub static SYSTEM: Listing = Listing {
    name: "springy-curve",
    title: "Springy curve",
    summary: "A Bézier curve whose control points ride on springs: a cheap rope, for show",
    equations: &[
        "B(s) = (1 − s)³·P₀ + 3(1 − s)²s·P₁ + 3(1 − s)s²·P₂ + s³·P₃, with P₁ and P₂ on springs",
    ],
    tex: &[
        r"\mathbf B(s) = (1-s)^3\mathbf P_0 + 3(1-s)^2 s\,\mathbf P_1 + 3(1-s)s^2\,\mathbf P_2 + s^3\mathbf P_3",
    ],
    suggestions: "Reset fires it like a grapple's line: it shoots out, wiggles and pulls straight. \
        Pluck its middle, or drag its end about. It has no mass and pulls on nothing, so it has no \
        energy either.",
    settings: &[
        Setting::new("frequency", Unit::FREQUENCY, 3.0, [0.5, 10.0], "how fast it rings"),
        Setting::new("damping_ratio", Unit::NONE, 0.1, [0.0, 1.5], "1 is critical; less rings"),
        Setting::new(
            "length",
            Unit::LENGTH,
            1.0,
            [0.5, 2.0],
            "how much line there is; its ends start 1 m apart",
        ),
        Setting::new("shot_speed", Unit::SPEED, 2.5, [0.5, 20.0], "how fast it is fired").start(),
        Setting::new("wiggle", Unit::LENGTH, 0.2, [-0.5, 0.5], "how far it is bent as it is fired")
            .start(),
    ],
    columns: &[Column::TIME, Column::length("y"), Column::length("x"), Column::ENERGY],
    presets: &[Preset {
        name: "loose",
        help: "slow, with line to spare",
        settings: "frequency=1.2 damping_ratio=0.2 length=1.2",
        duration: 5.0,
    }],
    portrait: ["x", "y"],
    start: ticked::start::<Shot>,
};

#[derive(Clone)]
struct Shot(SpringyCurve<2, f64>);

/// Where along it the knot is that can be plucked, and that the columns follow.
const KNOT: f64 = 0.35;

impl Piece for Shot {
    fn new(settings: &Settings) -> Result<Self, Error> {
        let mut shot = Self(SpringyCurve::new(Tuning::default(), [0.0; 2], [1.0, 0.0])?);
        shot.retune(settings, settings)?;
        shot.0.shoot(settings["shot_speed"], [0.0, settings["wiggle"]]).result().map(|()| shot)
    }

    fn retune(&mut self, _: &Settings, settings: &Settings) -> Result<(), Error> {
        self.0
            .set_tuning(Tuning::from_frequency(settings["frequency"], settings["damping_ratio"])?);
        self.0.set_length(settings["length"])
    }

    fn tick(&mut self, _: &Settings, _: f64, hand: Option<Hand>) -> Result<(), Error> {
        let [x, y] = self.0.point_at(KNOT);
        match hand {
            Some(Hand { handle: 0, point, .. }) => {
                self.0.pluck(KNOT, [point[0] - x, point[1] - y]).result()
            }
            Some(hand) => {
                self.0.set_ends([0.0; 2], hand.point).result().and(self.0.step(TICK).result())
            }
            None => self.0.step(TICK).result(),
        }
    }

    fn energies(&self, _: &Settings) -> [f64; 2] {
        [0.0; 2]
    }

    fn columns(&self, _: &Settings, row: &mut Vec<f64>) {
        row.extend(self.0.point_at(KNOT).iter().rev());
    }

    fn draw(&self, settings: &Settings, drawing: &mut Drawing) {
        drawing.view = [-0.1, -0.35 * settings["length"], 1.1, 0.3];
        drawing.line(Role::Guide, self.0.control_points());
        drawing.line(Role::Link, self.0.points(49));
        drawing.pivot([0.0; 2]);
        drawing.body(Role::Secondary, self.0.point_at(KNOT), 1.0).size = 0.5;
        let tip = drawing.body(Role::Primary, self.0.point_at(1.0), 1.0);
        (tip.size, tip.is_traced) = (0.7, false);
    }
}
