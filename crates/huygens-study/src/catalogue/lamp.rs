//! A lamp on a moving cart, and a sign in the wind.

use std::f64::consts::PI;

use huygens::Error;
use huygens::rope::Lamp;

use super::quantities::{ANGLE, DAMPING, GRAVITY, LENGTH, MASS};
use super::rope::WIND;
use super::{Column, Listing, Preset, Setting};
use crate::Unit;
use crate::drawing::{Drawing, Role};
use crate::model::Settings;
use crate::model::ticked::{self, Hand, Piece, TICK};

pub static SYSTEM: Listing = Listing {
    name: "lamp",
    title: "Lamp on a cart",
    summary: "A hanging body that feels its carrier's acceleration",
    equations: &["θ″ = −(g·sin θ + a·cos θ)/L − b·θ′, where the cart accelerates at a"],
    tex: &[r"\ddot\theta = -\frac{g\sin\theta + \ddot x_\text{cart}\cos\theta}{L} - b\,\dot\theta"],
    suggestions: "The lamp leans back as the cart speeds up, and forward as it brakes. Bring the \
        cart's frequency up towards 3 rad/s, and a small travel is enough to swing it wide.",
    settings: &[
        LENGTH,
        MASS,
        GRAVITY,
        DAMPING.with_default(0.6),
        Setting::new(
            "cart_travel",
            Unit::LENGTH,
            1.0,
            [0.0, 3.0],
            "how far the cart goes each way",
        ),
        Setting::new("cart_frequency", Unit::ANGULAR_VELOCITY, 1.5, [0.0, 6.0], "how often"),
        ANGLE.with_default(0.0),
    ],
    columns: &[
        Column::TIME,
        ANGLE.column(),
        Column::new("angular_velocity", Unit::ANGULAR_VELOCITY),
        Column::length("x"),
        Column::length("y"),
        Column::ENERGY,
    ],
    presets: &[Preset {
        name: "resonance",
        help: "10 cm of travel at the lamp's own frequency",
        settings: "cart_travel=0.1 cart_frequency=3 damping=0.3",
        duration: 20.0,
    }],
    portrait: ["angle", "angular_velocity"],
    start: ticked::start::<Hung<false>>,
};

pub static SIGN: Listing = Listing {
    name: "sign",
    title: "Sign in the wind",
    summary: "A board on a hinge, with stops, in a gusting wind",
    equations: &["θ″ = −(3g/2L)·sin θ − b·θ′ + the wind's torque, between stops at ±limit"],
    tex: &[
        r"\ddot\theta = -\frac{3g}{2L}\sin\theta - b\,\dot\theta + \frac{\tau_\text{wind}}{I},\quad |\theta| \le \theta_\text{limit}",
    ],
    suggestions: "Its mass is spread along it, so with no wind a board of 1 m swings in 1.64 s, \
        where a bob would take 2.01 s. Raise the wind until the gusts bang it against its stop.",
    settings: &[
        LENGTH.named("length", "the board's height"),
        MASS.named("mass", "the board's mass"),
        GRAVITY,
        DAMPING,
        WIND.with_default(6.0),
        Setting::new("limit", Unit::ANGLE, PI / 3.0, [0.0, PI], "where the stops are"),
        Setting::new("restitution", Unit::NONE, 0.5, [0.0, 1.0], "the speed kept in a bounce"),
        ANGLE.with_default(-0.5),
    ],
    presets: &[Preset {
        name: "still-air",
        help: "a small swing, to time",
        settings: "wind=0 damping=0 angle=5deg",
        duration: 10.0,
    }],
    start: ticked::start::<Hung<true>>,
    ..SYSTEM
};

#[derive(Clone)]
struct Hung<const IS_SIGN: bool> {
    lamp: Lamp<2, f64>,
    /// The cart's phase and travel, which follow their settings with no jump.
    cart: [f64; 2],
}

impl<const IS_SIGN: bool> Piece for Hung<IS_SIGN> {
    fn new(settings: &Settings) -> Result<Self, Error> {
        let travel = if IS_SIGN { 0.0 } else { settings["cart_travel"] };
        let mut hung =
            Self { lamp: Lamp::new([-travel, 0.0], settings["length"])?, cart: [0.0, travel] };
        hung.retune(settings, settings)?;
        hung.lamp.reset(settings["angle"]).result().map(|()| hung)
    }

    fn retune(&mut self, _: &Settings, settings: &Settings) -> Result<(), Error> {
        let (lamp, length) = (&mut self.lamp, settings["length"]);
        lamp.set_length(if IS_SIGN { 0.5 * length } else { length })?;
        lamp.set_mass(settings["mass"])?;
        lamp.set_gravity([0.0, -settings["gravity"]])?;
        if IS_SIGN {
            lamp.set_gyration(length / 12_f64.sqrt(), 0.0)?;
            lamp.set_air_drag(if settings["wind"] == 0.0 { 0.0 } else { 0.8 / settings["mass"] })?;
            lamp.set_limits(-settings["limit"], settings["limit"], settings["restitution"])?;
        }
        lamp.set_damping(settings["damping"])
    }

    fn tick(&mut self, settings: &Settings, t: f64, hand: Option<Hand>) -> Result<(), Error> {
        if IS_SIGN {
            let gust = 1.0 + 0.6 * libm::sin(1.1 * t) + 0.4 * libm::sin(2.9 * t);
            self.lamp.set_wind([settings["wind"] * gust, 0.0]).result()?;
        } else {
            let [phase, travel] = &mut self.cart;
            *phase += settings["cart_frequency"] * TICK;
            *travel += (settings["cart_travel"] - *travel) * TICK;
            self.lamp.move_pivot([-*travel * libm::cos(*phase), 0.0]).result()?;
        }
        if let Some(hand) = hand {
            self.lamp.point_at(hand.point);
            self.lamp.apply_impulse(hand.velocity.map(|speed| speed * settings["mass"]));
        }
        self.lamp.step(TICK).result()
    }

    fn energies(&self, settings: &Settings) -> [f64; 2] {
        let height = self.lamp.length() * (1.0 - libm::cos(self.lamp.angle()));
        let potential = settings["mass"] * settings["gravity"] * height;
        [self.lamp.energy() - potential, potential]
    }

    fn columns(&self, _: &Settings, row: &mut Vec<f64>) {
        row.extend([self.lamp.angle(), self.lamp.angular_velocity()[2]]);
        row.extend(self.lamp.position());
    }

    fn draw(&self, settings: &Settings, drawing: &mut Drawing) {
        let (pivot, centre, length) = (self.lamp.pivot(), self.lamp.position(), settings["length"]);
        let reach = self.cart[1] + length;
        drawing.view = [-reach, -length, reach, 0.25 * length];
        if IS_SIGN {
            for stop in
                [-1.0, 1.0].map(|side| huygens::internal::rod_end(length, side * settings["limit"]))
            {
                drawing.line(Role::Guide, [pivot, stop]);
            }
            drawing.line(Role::Bar, [pivot, centre.map(|part| 2.0 * part)]);
            drawing.pivot(pivot);
        } else {
            drawing.line(Role::Support, [[-reach, 0.0], [reach, 0.0]]);
            drawing.line(Role::Bar, [pivot, centre]);
            drawing.body(Role::Secondary, pivot, 0.0).is_block = true;
        }
        drawing.body(Role::Primary, centre, settings["mass"]).size =
            if IS_SIGN { 0.7 } else { 1.0 };
    }
}
