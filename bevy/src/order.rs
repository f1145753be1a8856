//! Moving everything after whatever it hangs from or follows, so that nothing is a frame behind.

use bevy_ecs::entity::{EntityHashMap, EntityHashSet};
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_time::{Time, Virtual};

use crate::body::Tie;
use crate::rest::Announcer;
use crate::world::Places;
use crate::{
    Body, Bones, EngineTime, Grapple, Lamp, Level, Rig, Rope, RotationSpring, ScaleSpring,
    TranslationSpring,
};

/// A component that moves.
pub trait Moving {
    /// The entities whose places it reads.
    fn leaders(&self, places: &Places) -> [Option<Entity>; 2];

    fn step(&mut self, entity: Entity, frame: &mut Frame);
}

#[derive(SystemParam)]
pub struct Frame<'w, 's> {
    pub time: Res<'w, Time<Virtual>>,
    /// The schedule's own time: fixed in `FixedUpdate`, and otherwise virtual.
    pub clock: Res<'w, Time>,
    pub places: Places<'w, 's>,
    pub bodies: Query<'w, 's, &'static mut Body>,
    engine: Res<'w, EngineTime>,
    pub level: ResMut<'w, Level>,
    pub announcer: Announcer<'w, 's>,
}

impl Frame<'_, '_> {
    /// Whether what has these ties steps by the fixed timestep.
    pub fn is_fixed(&self, mut ties: impl Iterator<Item = Tie>) -> bool {
        *self.engine == EngineTime::Fixed && ties.any(|tie| self.bodies.contains(tie.entity))
    }
}

type Movers = AnyOf<(
    &'static mut ScaleSpring,
    &'static mut RotationSpring,
    &'static mut TranslationSpring,
    &'static mut Grapple,
    &'static mut Rope,
    &'static mut Rig,
    &'static mut Lamp,
    &'static mut Bones,
)>;

/// A depth-first walk, with room that is kept from frame to frame.
#[derive(Default)]
pub struct Walk {
    /// The rope or the rig that moves each carried entity.
    carriers: EntityHashMap<Entity>,
    /// Each entity to visit, and whether its leaders have moved.
    pending: Vec<(Entity, bool)>,
    seen: EntityHashSet,
}

pub fn step(mut movers: Query<(Entity, Movers)>, mut frame: Frame, mut walk: Local<Walk>) {
    let Walk { carriers, pending, seen } = &mut *walk;
    carriers.clear();
    seen.clear();
    for (entity, (.., rope, rig, _, _)) in &movers {
        pending.push((entity, false));
        let carried = rig.into_iter().flat_map(Rig::carried).chain(rope.and_then(Rope::carried));
        carriers.extend(carried.map(|carried| (carried, entity)));
    }
    while let Some((entity, is_ready)) = pending.pop() {
        if !is_ready {
            if !seen.insert(entity) {
                continue;
            }
            let leaders = [frame.places.parent(entity), carriers.get(&entity).copied()];
            pending.push((entity, true));
            pending.extend(leaders.into_iter().flatten().map(|leader| (leader, false)));
        }
        let Ok((_, (scale, rotation, translation, grapple, rope, rig, lamp, bones))) =
            movers.get_mut(entity)
        else {
            continue;
        };
        let holders = rig.iter().filter(|_| !is_ready).flat_map(|rig| rig.ties());
        pending.extend(holders.map(|tie| (tie.entity, false)));
        let parts = [
            erase(scale),
            erase(rotation),
            erase(translation),
            erase(grapple),
            erase(rope),
            erase(rig),
            erase(lamp),
            erase(bones),
        ];
        for part in parts.into_iter().flatten() {
            if is_ready {
                part.step(entity, &mut frame);
            } else {
                let leaders = part.leaders(&frame.places).into_iter().flatten();
                pending.extend(leaders.map(|leader| (leader, false)));
            }
        }
    }
}

fn erase<'a>(part: Option<Mut<'a, impl Moving + 'a>>) -> Option<&'a mut dyn Moving> {
    part.map(|part| part.into_inner() as _)
}
