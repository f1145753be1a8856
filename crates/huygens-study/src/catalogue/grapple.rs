//! A player on a grappling line, with a corner to wrap round.

use huygens::Error;
use huygens::internal::rod_end;
use huygens::rope::Grapple;

use super::quantities::{ANGLE, DAMPING, GRAVITY, LENGTH, MASS};
use super::{Column, Listing, Preset, Setting};
use crate::Unit;
use crate::drawing::{Drawing, Role};
use crate::model::ticked::{self, Hand, Piece, TICK};
use crate::model::{Notes, Settings};

const REEL_SPEED: f64 = 2.0;

pub static SYSTEM: Listing = Listing {
    name: "grapple",
    title: "Grappling hook",
    summary: "A player on a line that reels, goes slack and wraps round a corner",
    equations: &["a = g − (T/m)·r̂ + pump, with T ≥ 0 and r at most the free length"],
    tex: &[
        r"\ddot{\mathbf r} = \mathbf g - \frac{T}{m}\hat{\mathbf r} + \mathbf a_\text{pump},\quad T \ge 0,\quad r \le L",
    ],
    suggestions: "The line wraps round the peg, yet the player regains the same height. Move the \
        length slider to reel: in at the bottom and out at the top builds a swing, as on a \
        playground. Throw the player upwards, and the line goes slack.",
    settings: &[
        LENGTH.named("length", "the line's length, to which it reels").with_default(2.0),
        MASS.named("mass", "the player's mass"),
        GRAVITY,
        DAMPING.with_default(0.0),
        Setting::new("pump", Unit::ACCELERATION, 0.0, [0.0, 3.0], "a push the way it is swinging"),
        Setting::new(
            "peg_depth",
            Unit::LENGTH,
            1.0,
            [0.0, 5.0],
            "a corner below the hook; 0 for none",
        ),
        ANGLE.with_default(45_f64.to_radians()),
    ],
    columns: &[
        Column::TIME,
        Column::length("x"),
        Column::length("y"),
        Column::TENSION,
        Column::ENERGY,
    ],
    presets: &[Preset {
        name: "pumping",
        help: "a small push builds a wide swing",
        settings: "peg_depth=0 pump=0.5 damping=0.15 angle=5deg",
        duration: 30.0,
    }],
    portrait: ["x", "y"],
    start: ticked::start::<Swinging>,
};

#[derive(Clone)]
struct Swinging(Grapple<2, f64>);

fn peg(settings: &Settings) -> Option<[f64; 2]> {
    (settings["peg_depth"] > 0.0).then(|| [0.0, -settings["peg_depth"]])
}

impl Swinging {
    fn hook_on(&mut self) -> Result<(), Error> {
        self.0 = Grapple::attach([0.0; 2], self.0.position(), self.0.velocity())?;
        Ok(())
    }
}

impl Piece for Swinging {
    fn new(settings: &Settings) -> Result<Self, Error> {
        let start = rod_end(settings["length"], settings["angle"]);
        let mut swinging = Self(Grapple::attach([0.0; 2], start, [0.0; 2])?);
        swinging.retune(settings, settings).map(|()| swinging)
    }

    fn retune(&mut self, old: &Settings, settings: &Settings) -> Result<(), Error> {
        // The line keeps no bend round a peg that has moved.
        if peg(old) != peg(settings) && self.0.corners().len() > 0 {
            let length = self.0.length();
            self.hook_on()?;
            self.0.set_length(length)?;
        }
        self.0.reel(settings["length"], REEL_SPEED).result()?;
        self.0.set_gravity([0.0, -settings["gravity"]])?;
        self.0.set_damping(settings["damping"])
    }

    fn tick(&mut self, settings: &Settings, _: f64, hand: Option<Hand>) -> Result<(), Error> {
        let (position, velocity) = (self.0.position(), self.0.velocity());
        self.0.set_pump([settings["pump"].copysign(velocity[0]), 0.0]).result()?;
        // A hand steers by velocity, so that the line still holds, and wraps, as it is pulled.
        if let Some(hand) = hand {
            let pull =
                |axis: usize| (20.0 * (hand.point[axis] - position[axis])).clamp(-20.0, 20.0);
            self.0.add_velocity([0, 1].map(|axis| pull(axis) - velocity[axis]));
        }
        self.0.step_wrapping(TICK, |sweep| peg(settings).filter(|&peg| sweep.catches(peg))).result()
    }

    fn notes(&self, _: &Settings) -> Notes {
        let action = if self.0.is_broken() { "Hook on" } else { "Let go" };
        Notes { action: Some(action), ..Notes::default() }
    }

    fn act(&mut self, settings: &Settings) -> Result<(), Error> {
        if self.0.is_broken() {
            self.hook_on()?;
        } else {
            self.0.cut();
        }
        self.retune(settings, settings)
    }

    fn energies(&self, settings: &Settings) -> [f64; 2] {
        let ([x_speed, y_speed], height) =
            (self.0.velocity(), self.0.position()[1] + self.0.length());
        [0.5 * (x_speed * x_speed + y_speed * y_speed), settings["gravity"] * height]
            .map(|it| it * settings["mass"])
    }

    fn columns(&self, settings: &Settings, row: &mut Vec<f64>) {
        row.extend(self.0.position());
        row.push(settings["mass"] * self.0.tension());
    }

    fn draw(&self, settings: &Settings, drawing: &mut Drawing) {
        let length = settings["length"].max(self.0.length());
        drawing.view = [-length, -length, length, self.0.position()[1].max(0.1 * length)];
        if !self.0.is_broken() {
            drawing.line(if self.0.is_taut() { Role::Link } else { Role::Guide }, self.0.points());
        }
        drawing.pivot([0.0; 2]);
        peg(settings).into_iter().for_each(|peg| drawing.pivot(peg));
        drawing.body(Role::Primary, self.0.position(), settings["mass"]);
    }
}
