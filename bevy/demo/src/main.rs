//! A cart springs to wherever you click. A lamp swings from it, and a rope ties it to a post.
//!
//! `cargo run --manifest-path bevy/Cargo.toml -p demo`

use bevy::camera::ScalingMode;
use bevy::prelude::*;
use bevy_huygens::{HuygensPlugin, Lamp, Rope, TranslationSpring, Tuning};

const ORANGE: Color = Color::srgb(0.98, 0.57, 0.24);
const VIOLET: Color = Color::srgb(0.65, 0.55, 0.98);

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, HuygensPlugin::default()))
        .insert_resource(ClearColor(Color::srgb(0.06, 0.09, 0.16)))
        .add_systems(Startup, spawn)
        .add_systems(Update, (steer, draw_ropes))
        .run();
}

fn spawn(mut commands: Commands) {
    let scaling_mode = ScalingMode::FixedVertical { viewport_height: 6.0 };
    commands.spawn((
        Camera2d,
        Projection::from(OrthographicProjection {
            scaling_mode,
            ..OrthographicProjection::default_2d()
        }),
    ));

    let block = |colour: Color, [width, height]: [f32; 2], [x, y]: [f32; 2]| {
        (Sprite::from_color(colour, Vec2::new(width, height)), Transform::from_xyz(x, y, 0.0))
    };
    let lamp = (
        Lamp::new(1.5),
        Visibility::default(),
        children![
            block(Color::WHITE, [0.03, 1.5], [0.0, -0.75]),
            block(ORANGE, [0.45, 0.3], [0.0, -1.6])
        ],
    );
    let spring = TranslationSpring::new(Tuning::GENTLE, Vec3::new(1.0, 1.5, 0.0));
    let cart =
        commands.spawn((block(VIOLET, [0.7, 0.3], [-0.5, 1.5]), spring, children![lamp])).id();

    let post = commands.spawn(block(Color::WHITE, [0.15, 0.15], [-3.0, 1.5])).id();
    commands.spawn(Rope::between(post, cart, 5.5));
    let hook = commands.spawn(block(Color::WHITE, [0.15, 0.15], [3.2, 2.2])).id();
    let weight = commands.spawn(block(ORANGE, [0.35, 0.35], [4.8, 0.4])).id();
    commands.spawn(Rope::carrying(hook, weight, 2.5, 10.0));
}

fn steer(
    buttons: Res<ButtonInput<MouseButton>>,
    window: Single<&Window>,
    camera: Single<(&Camera, &GlobalTransform)>,
    mut cart: Single<&mut TranslationSpring>,
) {
    if buttons.pressed(MouseButton::Left)
        && let Some(cursor) = window.cursor_position()
        && let Ok(point) = camera.0.viewport_to_world_2d(camera.1, cursor)
    {
        // It stays within its rope's reach of the post.
        let post = Vec2::new(-3.0, 1.5);
        cart.target = (post + (point - post).clamp_length_max(5.4)).extend(0.0).into();
    }
}

fn draw_ropes(ropes: Query<&Rope>, mut gizmos: Gizmos) {
    for rope in &ropes {
        gizmos.linestrip_2d(rope.points().map(Vec3::truncate), Color::WHITE);
    }
}
