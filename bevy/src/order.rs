//! Moving everything after whatever it hangs from or follows, so that nothing is a frame behind.

use bevy_ecs::entity::{EntityHashMap, EntityHashSet};
use bevy_ecs::prelude::*;

use crate::frame::{Frame, Moving};
use crate::{Bones, Grapple, Lamp, Rig, Rope, RotationSpring, ScaleSpring, TranslationSpring};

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

/// Steps whatever holds a body, by the fixed timestep.
pub fn step_holders(mut holders: Query<(Entity, AnyOf<(&mut Rope, &mut Rig)>)>, mut frame: Frame) {
    for (entity, (rope, rig)) in &mut holders {
        if let Some(mut rope) = rope.filter(|rope| frame.is_fixed(rope.ties())) {
            rope.advance(entity, &mut frame);
        }
        if let Some(mut rig) = rig.filter(|rig| frame.is_fixed(rig.ties())) {
            rig.advance(entity, &mut frame);
        }
    }
}

fn erase<'a>(part: Option<Mut<'a, impl Moving + 'a>>) -> Option<&'a mut dyn Moving> {
    part.map(|part| part.into_inner() as _)
}
