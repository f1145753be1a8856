//! Springs on a user interface's nodes, which have a `UiTransform` and no `Transform` of their own.

use bevy_ecs::prelude::*;
use bevy_math::{EulerRot, Quat, Rot2};
use bevy_transform::components::Transform;
use bevy_ui::{UiTransform, Val, Val2};

use crate::{RotationSpring, ScaleSpring, TranslationSpring};

type Sprung = Or<(With<TranslationSpring>, With<RotationSpring>, With<ScaleSpring>)>;

/// Gives the springs each node's transform, if the game has set it. Translations are in pixels.
pub fn read(mut nodes: Query<(Ref<UiTransform>, &mut Transform, Springs), Sprung>) {
    for (node, mut transform, springs) in &mut nodes {
        let [x, y] = [node.translation.x, node.translation.y]
            .map(|it| if let Val::Px(pixels) = it { pixels } else { 0.0 });
        if node.is_changed() && *node != written(&node, &transform, springs.into()) {
            let rotation = Quat::from_rotation_z(node.rotation.as_radians());
            *transform = Transform {
                translation: [x, y, 0.0].into(),
                rotation,
                scale: node.scale.extend(1.0),
            };
        }
    }
}

type Springs = (Has<TranslationSpring>, Has<RotationSpring>, Has<ScaleSpring>);

pub fn write(mut nodes: Query<(&mut UiTransform, &Transform, Springs), Sprung>) {
    for (mut node, transform, springs) in &mut nodes {
        let moved = written(&node, transform, springs.into());
        node.set_if_neq(moved);
    }
}

/// The node's transform with these of its translation, rotation and scale replaced.
fn written(node: &UiTransform, from: &Transform, [moves, turns, scales]: [bool; 3]) -> UiTransform {
    let translation = Val2::px(from.translation.x, from.translation.y);
    UiTransform {
        translation: if moves { translation } else { node.translation },
        rotation: if turns {
            Rot2::radians(from.rotation.to_euler(EulerRot::ZYX).0)
        } else {
            node.rotation
        },
        scale: if scales { from.scale.truncate() } else { node.scale },
    }
}
