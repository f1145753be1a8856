//! Ropes, which are too large to copy, and so live in this module's memory.

use huygens::rope::Rope;
use huygens::{Error, FixedClock};
use wasm_bindgen::prelude::*;

use super::level::{Level, collider};
use crate::exchange::{self, Report};

#[wasm_bindgen]
pub struct Chain {
    rope: Rope<3, f64>,
    /// The points to draw, for JavaScript to read.
    points: Vec<f64>,
}

/// Exports methods that say whether they succeeded.
macro_rules! methods {
    (|$rope:ident| $($name:ident($($argument:ident: $type:ty),*) => $body:expr;)*) => {
        #[wasm_bindgen]
        #[allow(clippy::too_many_arguments, reason = "an array would be an allocation")]
        impl Chain {$(
            pub fn $name(&mut self, $($argument: $type),*) -> bool {
                let $rope = &mut self.rope;
                $body.report()
            }
        )*}
    };
}

#[wasm_bindgen]
impl Chain {
    /// A rope, or with a length a bridge; nothing after an error.
    #[allow(clippy::too_many_arguments, reason = "an array would be an allocation")]
    pub fn make(
        a: f64,
        b: f64,
        c: f64,
        x: f64,
        y: f64,
        z: f64,
        links: usize,
        length: Option<f64>,
    ) -> Option<Self> {
        let rope = match length {
            Some(length) => Rope::bridge([a, b, c], [x, y, z], length, links),
            None => Rope::new([a, b, c], [x, y, z], links),
        };
        Self::holding(rope)
    }

    /// A rope through x, y and z of each point of a path.
    pub fn along(path: &[f64], links: usize) -> Option<Self> {
        Self::holding(Rope::along(path.as_chunks().0.iter().copied(), links))
    }

    fn holding(rope: Result<Rope<3, f64>, Error>) -> Option<Self> {
        rope.inspect_err(|&error| _ = Err::<(), _>(error).report())
            .ok()
            .map(|rope| Self { rope, points: Vec::new() })
    }

    pub fn links(&self) -> usize {
        self.rope.links()
    }

    /// Where x, y and z of each point to draw are.
    pub fn points(&mut self) -> *const f64 {
        self.points.clear();
        self.points.extend(self.rope.points().flatten());
        self.points.as_ptr()
    }

    pub fn is_cut(&self, link: usize) -> bool {
        self.rope.is_cut(link)
    }

    pub fn is_pinned(&self, point: usize) -> bool {
        self.rope.is_pinned(point)
    }
}

const NOWHERE: [f64; 3] = [f64::NAN; 3];

methods! { |it|
    step(dt: f64) => it.step(dt);
    step_in(dt: f64, level: &mut Level) => it.step_in(dt, &mut level.0);
    save() => exchange::save(it.saved_size(), &|bytes| it.save_into(bytes));
    restore() => exchange::restore(&mut |bytes| it.restore(bytes));
    settle() => it.settle();
    teleport(x: f64, y: f64, z: f64) => it.teleport([x, y, z]);
    pin(point: usize, x: f64, y: f64, z: f64) => it.pin(point, [x, y, z]);
    drag(point: usize, x: f64, y: f64, z: f64) => it.drag(point, [x, y, z]);
    release(point: usize) => it.release(point);
    set_velocity(point: usize, x: f64, y: f64, z: f64) => it.set_velocity(point, [x, y, z]);
    apply_impulse(point: usize, x: f64, y: f64, z: f64) => it.apply_impulse(point, [x, y, z]);
    reel(length: f64, speed: f64) => it.reel(length, speed);
    cut(link: usize) => it.cut(link);
    set_length(value: f64) => it.set_length(value);
    set_links(links: usize) => it.set_links(links);
    set_rope_mass(value: f64) => it.set_rope_mass(value);
    set_start_mass(value: f64) => it.set_start_mass(value);
    set_end_mass(value: f64) => it.set_end_mass(value);
    set_gravity(x: f64, y: f64, z: f64) => it.set_gravity([x, y, z]);
    set_damping(value: f64) => it.set_damping(value);
    set_air_drag(value: f64) => it.set_air_drag(value);
    set_wind(x: f64, y: f64, z: f64) => it.set_wind([x, y, z]);
    set_stiffness(value: f64) => it.set_stiffness(value);
    set_radius(value: f64) => it.set_radius(value);
    set_breaking_tension(value: f64) => it.set_breaking_tension((value != f64::INFINITY).then_some(value));
    set_sleep_speed(value: f64) => it.set_sleep_speed(value);
    set_clock(step: f64, max_steps: u32) => FixedClock::new(step, max_steps).and_then(|clock| it.set_clock(clock));
    add_load(mass: f64, distance: f64) => it.add_load(mass, distance).map(|load| [load as f64]);
    move_load(load: usize, distance: f64) => it.move_load(load, distance);
    set_load_mass(load: usize, mass: f64) => it.set_load_mass(load, mass);
    remove_load(load: usize) => it.remove_load(load);
    clear_loads() => it.clear_loads();
    put_collider(index: isize) =>
        collider().and_then(|solid| match usize::try_from(index) {
            Ok(index) => it.move_collider(index, solid).result().map(|()| [index as f64]),
            Err(_) => it.add_collider(solid).map(|index| [index as f64]),
        });
    clear_colliders() => it.clear_colliders();
    point(point: usize) => it.point(point).unwrap_or(NOWHERE);
    position(point: usize) => it.position(point).unwrap_or(NOWHERE);
    velocity(point: usize) => it.velocity(point).unwrap_or(NOWHERE);
    force_on(point: usize) => it.force_on(point).unwrap_or(NOWHERE);
    load_position(load: usize) => it.load_position(load).unwrap_or(NOWHERE);
    point_at(distance: f64) => it.point_at(distance);
    nearest_point(x: f64, y: f64, z: f64) => [it.nearest_point([x, y, z]) as f64];
    tension(link: usize) => [it.tension(link).unwrap_or(f64::NAN)];
    shape() => [it.stretch(), it.sag()];
    energy() => [it.energy()];
    status() => [it.length(), it.ticks() as f64, it.is_asleep().into(), it.is_whole().into()];
}
