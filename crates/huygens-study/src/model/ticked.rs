//! Systems that move in ticks of a fixed length, as ropes do, and how any of them moves.

use super::{Motion, Notes, Pace, Settings};
use crate::drawing::Drawing;
use crate::{Error, Integrator};

/// Ticks a second.
const RATE: f64 = 120.0;

/// The length of a tick.
pub const TICK: f64 = 1.0 / RATE;

/// What the catalogue needs to know of a system that ticks.
pub trait Piece: Clone + Send + Sync + 'static {
    fn new(settings: &Settings) -> Result<Self, huygens::Error>;

    /// Takes up parameters that were `old`.
    fn retune(&mut self, old: &Settings, settings: &Settings) -> Result<(), huygens::Error>;

    /// Moves on to time `t`, a tick later, with a handle held at a point if `hand` says so.
    fn tick(
        &mut self,
        settings: &Settings,
        t: f64,
        hand: Option<Hand>,
    ) -> Result<(), huygens::Error>;

    /// Lets go of a handle.
    fn release(&mut self, _handle: usize) {}

    fn notes(&self, _settings: &Settings) -> Notes {
        Notes::default()
    }

    /// Does the `action` that its notes name.
    fn act(&mut self, _settings: &Settings) -> Result<(), huygens::Error> {
        Ok(())
    }

    /// The work of a tick, in steps of the adaptive method.
    fn cost(_settings: &Settings) -> f64 {
        1.0
    }

    /// Kinetic and potential energy.
    fn energies(&self, settings: &Settings) -> [f64; 2];

    fn columns(&self, settings: &Settings, row: &mut Vec<f64>);

    fn draw(&self, settings: &Settings, drawing: &mut Drawing);
}

/// A handle, and where it is held.
#[derive(Clone, Copy)]
pub struct Hand {
    pub handle: usize,
    pub point: [f64; 2],
    pub velocity: [f64; 2],
}

/// Sets a [`Piece`] moving.
pub fn start<P: Piece>(
    settings: &Settings,
    integrator: Integrator,
    pace: Pace,
) -> Result<Box<dyn Motion>, Error> {
    if integrator != Integrator::default() {
        return Err(Error::input(format!("{} has a solver of its own", settings.model.name()))
            .with_help("give it no method, step or tolerance"));
    }
    pace.allow(RATE * P::cost(settings))?;
    let piece = P::new(settings)?;
    let (settings, before) = (settings.clone(), piece.clone());
    Ok(Box::new(Ticking { settings, pace, before, piece, ticks: 0.0, t: 0.0, hand: None }))
}

/// A piece at the ticks on either side of the present, which is read between them.
#[derive(Clone)]
struct Ticking<P> {
    settings: Settings,
    pace: Pace,
    before: P,
    piece: P,
    ticks: f64,
    t: f64,
    /// Where the hand has got to, and where it is going.
    hand: Option<(Hand, [f64; 2])>,
}

impl<P: Piece> Ticking<P> {
    /// Takes values at the later tick back towards those at the earlier.
    fn blend<'a>(&self, later: impl IntoIterator<Item = &'a mut f64>, earlier: &[f64]) {
        let lag = self.ticks - self.t * RATE;
        for (value, before) in later.into_iter().zip(earlier).filter(|_| lag > 1e-6) {
            *value += (before - *value) * lag;
        }
    }
}

impl<P: Piece> Motion for Ticking<P> {
    fn time(&self) -> f64 {
        self.t
    }

    fn advance_to(&mut self, t: f64) -> Result<(), Error> {
        let last = (t * RATE - 1e-6).ceil();
        while self.ticks < last {
            self.ticks += 1.0;
            if self.ticks == last {
                self.before.clone_from(&self.piece);
            }
            // A pointer moves in jumps, a frame apart, which must not reach a rope as jerks.
            if let Some((hand, goal)) = &mut self.hand {
                hand.velocity = [0, 1].map(|axis| 0.3 * (goal[axis] - hand.point[axis]) * RATE);
                hand.point = [0, 1].map(|axis| hand.point[axis] + hand.velocity[axis] * TICK);
            }
            let ticked =
                self.piece.tick(&self.settings, self.ticks * TICK, self.hand.map(|it| it.0));
            ticked.map_err(|error| Error::failure(error.to_string()))?;
        }
        self.t = self.t.max(t);
        Ok(())
    }

    fn columns(&self, row: &mut Vec<f64>) {
        let (first, mut earlier) = (row.len(), Vec::new());
        self.piece.columns(&self.settings, row);
        self.before.columns(&self.settings, &mut earlier);
        self.blend(&mut row[first..], &earlier);
    }

    fn energies(&self) -> Option<[f64; 2]> {
        let mut energies = self.piece.energies(&self.settings);
        self.blend(&mut energies, &self.before.energies(&self.settings));
        Some(energies)
    }

    fn draw(&self, drawing: &mut Drawing) {
        let mut earlier = Drawing::default();
        self.piece.draw(&self.settings, drawing);
        self.before.draw(&self.settings, &mut earlier);
        let earlier: Vec<f64> = earlier.coordinates().map(|value| *value).collect();
        // A rope that has just broken or wrapped has other shapes, and is drawn as it now is.
        if drawing.coordinates().count() == earlier.len() {
            self.blend(drawing.coordinates(), &earlier);
        }
    }

    fn notes(&self) -> Notes {
        self.piece.notes(&self.settings)
    }

    fn act(&mut self) -> Result<(), Error> {
        Ok(self.piece.act(&self.settings)?)
    }

    fn retune(&mut self, settings: &Settings, _: Integrator) -> Result<(), Error> {
        self.pace.allow(RATE * P::cost(settings))?;
        for piece in [&mut self.before, &mut self.piece] {
            piece.retune(&self.settings, settings)?;
        }
        self.settings = settings.clone();
        Ok(())
    }

    fn drag(&mut self, handle: usize, point: [f64; 2], _: [f64; 2]) -> Option<Settings> {
        self.hand.get_or_insert((Hand { handle, point, velocity: [0.0; 2] }, point)).1 = point;
        None
    }

    fn release(&mut self) {
        if let Some((hand, _)) = self.hand.take() {
            self.piece.release(hand.handle);
        }
    }

    fn fork(&self) -> Box<dyn Motion> {
        Box::new(self.clone())
    }
}
