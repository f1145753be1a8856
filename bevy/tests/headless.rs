//! The plugin in a real Bevy app with no window, against closed forms.

use std::time::Duration;

use bevy_app::App;
use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use bevy_huygens::*;
use bevy_math::{Quat, Vec3};
use bevy_reflect::GetPath;
use bevy_time::{Time, TimePlugin, TimeUpdateStrategy, Virtual};
use bevy_transform::{TransformPlugin, components::Transform};

const RATES: [u32; 4] = [25, 40, 125, 250];

#[derive(Resource, Default)]
struct Rests(Vec<Mover>);

struct Game {
    app: App,
    rate: u32,
}

impl Game {
    fn at(rate: u32) -> Self {
        let mut app = App::new();
        app.add_plugins((TimePlugin, TransformPlugin, HuygensPlugin::default()))
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / rate))
            .init_resource::<Rests>()
            .add_observer(|rest: On<CameToRest>, mut rests: ResMut<Rests>| {
                rests.0.push(rest.mover)
            });
        Self { app, rate }
    }

    fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.app.world_mut().spawn(bundle).id()
    }

    /// Plays for a time, with `entity` wherever `path` says. Bevy's first frame takes no time.
    fn play_moving(&mut self, seconds: u32, entity: Entity, path: impl Fn(f32) -> Vec3) {
        let is_started = self.app.world().resource::<Time<Virtual>>().elapsed_secs() > 0.0;
        for frame in u32::from(is_started)..=seconds * self.rate {
            if let Some(mut transform) = self.app.world_mut().get_mut::<Transform>(entity) {
                transform.translation = path(frame as f32 / self.rate as f32);
            }
            self.app.update();
        }
    }

    fn play(&mut self, seconds: u32) {
        self.play_moving(seconds, Entity::PLACEHOLDER, |_| Vec3::ZERO);
    }

    fn transform(&self, entity: Entity) -> Transform {
        *self.app.world().get(entity).unwrap()
    }

    fn edit<C: Component<Mutability = Mutable>>(&mut self, entity: Entity) -> Mut<'_, C> {
        self.app.world_mut().get_mut(entity).unwrap()
    }

    fn rests(&self) -> &[Mover] {
        &self.app.world().resource::<Rests>().0
    }
}

fn tuning(damping: f64) -> Tuning {
    Tuning::physical(1.0, damping, 100.0).unwrap()
}

#[test]
fn springs_move_alike_at_every_frame_rate() {
    for rate in RATES {
        let mut game = Game::at(rate);
        let entity = game.spawn((
            Transform::from_xyz(1.0, 0.0, 0.0)
                .with_rotation(Quat::from_rotation_z(1.0))
                .with_scale(Vec3::splat(2.0)),
            TranslationSpring::new(tuning(4.0), Vec3::ZERO),
            RotationSpring::new(tuning(4.0), Quat::IDENTITY),
            ScaleSpring::new(tuning(4.0), Vec3::ONE),
        ));
        game.play(1);
        let Transform { translation, rotation, scale } = game.transform(entity);
        for offset in [translation.x, rotation.to_scaled_axis().z, scale.y - 1.0] {
            assert!((offset + 0.136_092_05).abs() < 1e-6, "{offset} at {rate} Hz");
        }
    }
}

#[test]
fn a_followed_entity_is_lagged_alike_at_every_frame_rate_and_across_parents() {
    for rate in RATES {
        let mut game = Game::at(rate);
        let carrier = game.spawn(Transform::default());
        let target = game.spawn((Transform::from_xyz(0.0, 3.0, 0.0), ChildOf(carrier)));
        let parent = game.spawn(Transform::from_xyz(0.0, 5.0, 0.0));
        let target = Target::follow(target).with_offset(Vec3::Y * 2.0);
        let camera = game.spawn((TranslationSpring::new(tuning(20.0), target), ChildOf(parent)));
        game.play_moving(1, carrier, |t| Vec3::X * t);
        assert!(
            game.transform(camera).translation.distance(Vec3::X * 0.800_054_5) < 1e-6,
            "{:?} at {rate} Hz",
            game.transform(camera)
        );
    }
}

#[test]
fn virtual_time_pauses_and_slows_it() {
    let mut game = Game::at(50);
    let entity = game.spawn((
        Transform::from_xyz(1.0, 0.0, 0.0),
        TranslationSpring::new(tuning(4.0), Vec3::ZERO),
    ));
    game.app.world_mut().resource_mut::<Time<Virtual>>().set_relative_speed(0.25);
    game.play(4);
    game.app.world_mut().resource_mut::<Time<Virtual>>().pause();
    game.play(3);
    assert!((game.transform(entity).translation.x + 0.136_092_05).abs() < 1e-6);
}

#[test]
fn a_spring_outlives_its_target_and_says_once_that_it_rests() {
    let mut game = Game::at(50);
    let target = game.spawn(Transform::from_xyz(4.0, 0.0, 0.0));
    let entity = game.spawn(TranslationSpring::new(Tuning::GENTLE, Target::follow(target)));
    game.play(1);
    game.app.world_mut().despawn(target);
    game.play(10);
    assert_eq!(game.transform(entity).translation, Vec3::X * 4.0);
    assert_eq!(game.rests(), [Mover::Translation]);
}

#[test]
fn an_inspector_can_retune_it_even_badly() {
    let mut game = Game::at(50);
    let entity = game.spawn(ScaleSpring::new(Tuning::GENTLE, Vec3::splat(3.0)));
    let world = game.app.world_mut();
    let registry = world.resource::<AppTypeRegistry>().clone();
    let component = registry
        .read()
        .get_type_data::<ReflectComponent>(std::any::TypeId::of::<ScaleSpring>())
        .cloned()
        .unwrap();
    for frequency in [20.0, f32::NAN] {
        let mut spring = component.reflect_mut(game.app.world_mut().entity_mut(entity)).unwrap();
        *spring.path_mut::<f32>("frequency").unwrap() = frequency;
        game.play(1);
        assert_eq!(game.transform(entity).scale, Vec3::splat(3.0));
    }
}

#[test]
fn a_lamp_leans_against_its_parents_acceleration() {
    for rate in RATES {
        let mut game = Game::at(rate);
        let cart = game.spawn(Transform::from_rotation(Quat::from_rotation_y(1.0)));
        let mut lamp = Lamp::new(1.0);
        lamp.damping = 4.0;
        let lamp = game.spawn((lamp, ChildOf(cart)));
        game.play_moving(5, cart, |t| Vec3::X * 1.5 * t * t);
        let arm = game.transform(cart).rotation * game.transform(lamp).rotation * Vec3::NEG_Y;
        assert!(((-arm.x).atan2(-arm.y).to_degrees() - 17.0).abs() < 0.1, "{arm} at {rate} Hz");
    }
}

#[test]
fn a_lamp_says_when_it_has_stopped_swinging() {
    let mut game = Game::at(50);
    let mut lamp = Lamp::new(1.0);
    lamp.damping = 1.0;
    lamp.apply_impulse(Vec3::X);
    game.spawn(lamp);
    game.play(5);
    assert_eq!(game.rests(), []);
    game.play(20);
    assert_eq!(game.rests(), [Mover::Lamp]);
}

#[test]
fn a_rope_hangs_as_a_catenary_and_drops_an_end_that_is_despawned() {
    for rate in RATES {
        let mut game = Game::at(rate);
        let [left, right] = [0.0, 1.5].map(|x| game.spawn(Transform::from_xyz(x, 0.0, 0.0)));
        let mut rope = Rope::between(left, right, 2.0);
        rope.damping = 3.0;
        let rope = game.spawn(rope);
        let lowest = |game: &Game| {
            game.app.world().get::<Rope>(rope).unwrap().points().fold(0.0, |y, it| it.y.min(y))
        };
        game.play(3);
        assert!((lowest(&game) + 0.5887).abs() < 0.002);
        assert_eq!(game.rests(), [Mover::Rope]);
        game.app.world_mut().despawn(right);
        game.play(8);
        assert!((lowest(&game) + 2.0).abs() < 0.001);
    }
}

#[test]
fn a_carried_entity_swings_alike_at_every_frame_rate() {
    let ends = RATES.map(|rate| {
        let mut game = Game::at(rate);
        let [hook, weight] = [0.0, 2.0].map(|x| game.spawn(Transform::from_xyz(x, 0.0, 0.0)));
        game.spawn(Rope::carrying(hook, weight, 2.0, 10.0));
        game.play(1);
        game.transform(weight).translation
    });
    assert!(ends[0].x < -0.5 && (ends[0].length() - 2.0).abs() < 0.01, "{ends:?}");
    assert!(ends.iter().all(|end| end.distance(ends[0]) < 1e-4), "{ends:?}");
}

#[test]
fn a_lamp_spawned_on_a_turned_and_moving_parent_hangs_true_to_it() {
    let mut game = Game::at(50);
    let cart = game.spawn(Transform::from_rotation(Quat::from_rotation_y(1.0)));
    let lamp = game.spawn((Lamp::new(1.5), ChildOf(cart)));
    game.play_moving(1, cart, |t| Vec3::X * 5.0 * t);
    assert!(game.transform(lamp).rotation.abs_diff_eq(Quat::IDENTITY, 1e-3));
}

#[test]
fn a_value_that_is_changed_on_every_frame_is_lagged_alike_at_every_frame_rate() {
    for rate in RATES {
        let mut game = Game::at(rate);
        let entity = game.spawn(TranslationSpring::new(tuning(20.0), Vec3::ZERO));
        for frame in 0..=rate {
            game.edit::<TranslationSpring>(entity).target =
                (Vec3::X * frame as f32 / rate as f32).into();
            game.app.update();
        }
        assert!((game.transform(entity).translation.x - 0.800_054_5).abs() < 1e-6);
    }
}

#[test]
fn a_sign_stays_on_the_hinge_of_a_carrier_that_pitches_and_rolls() {
    let mut game = Game::at(50);
    let turn = Quat::from_rotation_y(1.0) * Quat::from_rotation_z(0.5) * Quat::from_rotation_x(0.6);
    let ship = game.spawn(Transform::from_rotation(turn));
    let mut sign = Lamp::new(1.0);
    sign.hinge = Some(Vec3::X);
    let sign = game.spawn((sign, ChildOf(ship)));
    game.play(1);
    let rotation = game.transform(sign).rotation;
    assert!(
        (rotation * Vec3::X).abs_diff_eq(Vec3::X, 1e-5) && rotation.x.abs() > 0.1,
        "{rotation}"
    );
}

#[test]
fn a_lamp_on_a_crate_on_a_train_feels_no_uneven_frame_jump_or_pause() {
    let mut game = Game::at(50);
    // They are spawned in the opposite order to the one in which they must move.
    let mut lamp = Lamp::new(0.5);
    lamp.damping = 0.0;
    let lamp = game.spawn(lamp);
    let crate_ = game.spawn(Transform::from_xyz(0.0, -2.0, 0.0));
    game.app.world_mut().entity_mut(lamp).insert(ChildOf(crate_));
    let train = game.spawn(Transform::default());
    let mut rope = Rope::carrying(train, crate_, 2.0, 10.0);
    rope.damping = 0.0;
    let rope = game.spawn(rope);
    game.app.update();
    for frame in 0..100 {
        let (milliseconds, jump) = match frame {
            20 => (50, 0.0),
            40 => (20, -100.0),
            60 => (0, 3.0),
            _ => (20, 0.0),
        };
        if frame == 40 {
            game.edit::<Rope>(rope).teleport();
            game.edit::<Lamp>(lamp).teleport();
        }
        let dt = Duration::from_millis(milliseconds);
        game.app.insert_resource(TimeUpdateStrategy::ManualDuration(dt));
        game.edit::<Transform>(train).translation.x += 10.0 * dt.as_secs_f32() + jump;
        game.app.update();
        let drop = game.transform(crate_).translation - game.transform(train).translation;
        let arm = game.transform(lamp).rotation * Vec3::NEG_Y;
        assert!(drop.abs_diff_eq(Vec3::NEG_Y * 2.0, 0.002), "{drop} in frame {frame}");
        assert!(arm.abs_diff_eq(Vec3::NEG_Y, 0.002), "{arm} in frame {frame}");
    }
}

#[test]
fn reeling_outlasts_a_change_of_links() {
    let mut game = Game::at(50);
    let [hook, weight] = [0.0, -5.0].map(|y| game.spawn(Transform::from_xyz(0.0, y, 0.0)));
    let rope = game.spawn(Rope::carrying(hook, weight, 5.0, 10.0));
    game.play(1);
    game.edit::<Rope>(rope).physics_mut().unwrap().reel(2.0, 1.0);
    game.play(4);
    game.edit::<Rope>(rope).links = 10;
    game.play(2);
    assert!((game.transform(weight).translation.y + 2.0).abs() < 0.001);
}

#[test]
fn an_obstacle_bears_a_threaded_rope_until_it_is_despawned() {
    let mut game = Game::at(125);
    let ball = huygens::rope::Collider::sphere([0.0; 3], 0.3).unwrap().with_friction(0.0).unwrap();
    let peg = game.spawn((Obstacle::new(ball), Transform::from_xyz(5.0, 0.0, 0.0)));
    let [start, end] = [4.7, 5.3].map(|x| game.spawn(Transform::from_xyz(x, -1.0, 0.0)));
    let arc = (0..=20)
        .map(|it| Quat::from_rotation_z(-0.157 * it as f32) * Vec3::NEG_X * 0.301 + 5.0 * Vec3::X);
    let mut rope = Rope::carrying(start, end, 0.0, 10.0).through(arc);
    (rope.links, rope.rope_mass) = (40, 0.01);
    game.spawn(rope);
    game.play_moving(2, peg, |_| 5.0 * Vec3::X);
    let push = game.app.world().get::<Obstacle>(peg).unwrap().impulse().y * 125.0;
    assert!((push / -196.2 - 1.0).abs() < 0.1, "{push}");
    game.app.world_mut().despawn(peg);
    game.play_moving(2, peg, |_| Vec3::ZERO);
    assert!(game.app.world().get::<Transform>(end).unwrap().translation.y < -2.0);
}

#[test]
fn a_grapple_wraps_an_obstacle() {
    let mut game = Game::at(125);
    let block = huygens::rope::Collider::cuboid([0.0; 3], [0.1, 0.1, 5.0]).unwrap();
    let block = game.spawn((Obstacle::new(block), Transform::from_xyz(0.0, -1.0, 0.0)));
    let mut grapple = Grapple::new(2.0 * Vec3::X, Vec3::ZERO).unwrap();
    grapple.attach(1, Vec3::ZERO).unwrap();
    let player = game.spawn(grapple);
    game.play_moving(1, block, |_| Vec3::NEG_Y);
    let line: Vec<Vec3> = game.app.world().get::<Grapple>(player).unwrap().points(1).collect();
    assert!(line[1].distance(Vec3::new(0.1, -0.9, 0.0)) < 1e-5, "{line:?}");
    assert_eq!(line.last(), Some(&game.app.world().get::<Transform>(player).unwrap().translation));
}

#[test]
fn a_hand_on_a_mirrored_and_stretched_body_is_followed_where_bevy_puts_it() {
    let mut game = Game::at(40);
    let body = game.spawn(Transform::from_scale(Vec3::new(-1.0, 3.0, 1.0)));
    let arm = game.spawn((Transform::from_rotation(Quat::from_rotation_z(0.7)), ChildOf(body)));
    let hand = game.spawn((Transform::from_xyz(1.0, 0.0, 0.0), ChildOf(arm)));
    let sleeve = game.spawn((Transform::from_rotation(Quat::from_rotation_z(-0.4)), ChildOf(body)));
    let follower =
        game.spawn((TranslationSpring::new(Tuning::SNAPPY, Target::follow(hand)), ChildOf(sleeve)));
    game.play_moving(3, body, |_| Vec3::ZERO);
    let place = |it| {
        game.app
            .world()
            .get::<bevy_transform::components::GlobalTransform>(it)
            .unwrap()
            .translation()
    };
    assert!(place(follower).distance(place(hand)) < 1e-4);
}

#[test]
fn springs_see_what_animation_did_in_the_same_frame() {
    let mut game = Game::at(40);
    let hand = game.spawn(Transform::default());
    let follower = game.spawn(TranslationSpring::new(Tuning::SNAPPY, Target::follow(hand)));
    game.app.update();
    let animate =
        move |mut all: Query<&mut Transform>| all.get_mut(hand).unwrap().translation.x = 1.0;
    game.app.add_systems(bevy_app::PostUpdate, animate.in_set(bevy_app::AnimationSystems)).update();
    assert!(game.app.world().get::<Transform>(follower).unwrap().translation.x > 0.0);
}

#[cfg(feature = "ui")]
#[test]
fn a_spring_moves_a_ui_node_from_where_it_is() {
    use bevy_ui::{UiTransform, Val2};
    let mut game = Game::at(40);
    let start = UiTransform {
        scale: bevy_math::Vec2::splat(2.0),
        ..UiTransform::from_translation(Val2::px(50.0, 0.0))
    };
    let node = game.spawn((start, TranslationSpring::new(Tuning::SNAPPY, Vec3::Y * 100.0)));
    game.app.update();
    assert_eq!(game.app.world().get::<UiTransform>(node), Some(&start));
    game.play_moving(3, Entity::PLACEHOLDER, |_| Vec3::ZERO);
    assert_eq!(
        game.app.world().get(node),
        Some(&UiTransform { translation: Val2::px(0.0, 100.0), ..start })
    );
}

/// The least that an engine does: it takes the impulse, and falls.
fn engine(time: Res<Time>, mut bodies: Query<(&mut Body, &mut Transform)>) {
    for (mut body, mut transform) in &mut bodies {
        let (dt, body) = (time.delta_secs(), &mut *body);
        body.velocity += body.impulse() / body.mass - Vec3::Y * 9.81 * dt;
        body.angular_velocity += body.angular_impulse() / body.inertia;
        transform.translation += body.velocity * dt;
        transform.rotate(Quat::from_scaled_axis(body.angular_velocity * dt));
    }
}

#[test]
fn an_engines_crate_keeps_its_swing_on_either_clock() {
    for (rate, time) in
        RATES.into_iter().zip([EngineTime::Fixed, EngineTime::Frame].into_iter().cycle())
    {
        let mut game = Game::at(rate);
        match game.app.insert_resource(time) {
            app if time == EngineTime::Fixed => app.add_systems(bevy_app::FixedPostUpdate, engine),
            app => app.add_systems(bevy_app::PostUpdate, engine.after(HuygensSystems)),
        };
        let (tilt, hook) = (Quat::from_rotation_z(60_f32.to_radians()), Vec3::Y * 0.25);
        let place = Transform::from_translation(tilt * Vec3::NEG_Y * 3.25).with_rotation(tilt);
        let (beam, load) = (
            game.spawn(Transform::default()),
            game.spawn((place, Body::new(500.0, Vec3::splat(20.0)))),
        );
        game.spawn(Rope::between(beam, load, 3.0).with_offsets(Vec3::ZERO, hook));
        game.play(10);
        let angles = (0..2 * rate).map(|_| {
            game.app.update();
            assert!(game.transform(load).transform_point(hook).length() < 3.003);
            game.transform(load).translation.angle_between(Vec3::NEG_Y).to_degrees()
        });
        let highest = angles.fold(0.0, f32::max);
        assert!((59.0..60.5).contains(&highest), "{rate} Hz: {highest}");
    }
}

#[test]
fn a_rig_lifts_a_body_with_a_counterweight_that_it_carries() {
    use huygens::rope::{RigPlan, Strand};
    let mut plan = RigPlan::new();
    let (hook, weight) =
        (plan.knot([0.0, -9.0, 0.0], 0.0).unwrap(), plan.knot([0.0, -1.0, 0.0], 30.0).unwrap());
    let pulley = plan.pulley([0.0; 3], 0.0).unwrap();
    plan.add(Strand::rope(hook, weight).over([pulley])).unwrap();
    let (mut game, mut rig) = (Game::at(125), Rig::new(plan.build().unwrap()));
    game.app.add_systems(bevy_app::FixedPostUpdate, engine);
    let load = game.spawn((Transform::from_xyz(0.0, -9.0, 0.0), Body::new(20.0, Vec3::ONE)));
    let [beam, sack] = [(); 2].map(|()| game.spawn(Transform::default()));
    rig.tie(pulley, beam, Vec3::ZERO);
    rig.tie(hook, load, Vec3::ZERO);
    rig.carry(weight, sack);
    let rig = game.spawn(rig);
    game.play(2);
    let risen = game.transform(load).translation.y + 9.0;
    assert!((risen - 0.5 * 1.962 * 4.0).abs() < 0.1, "{risen}");
    assert!((game.transform(sack).translation.y + 1.0 + risen).abs() < 1e-3);
    game.app.world_mut().despawn(load);
    game.play(1);
    assert!(
        game.transform(sack).translation.y < -9.5 && game.edit::<Rig>(rig).segments().count() == 2
    );
}

#[test]
fn a_cable_is_clamped_in_its_entitys_axes() {
    let mut game = Game::at(40);
    let wall = game.spawn(Transform::from_rotation(Quat::from_rotation_z(-90_f32.to_radians())));
    let tip = game.spawn(Transform::from_xyz(1.0, 0.0, 0.0));
    let mut cable =
        Rope::carrying(wall, tip, 1.0, 0.0).with_bend_stiffness(0.2).clamped(Some(Vec3::Y), None);
    (cable.rope_mass, cable.damping) = (0.1, 4.0);
    game.spawn(cable);
    game.play(6);
    assert!(game.transform(tip).translation.distance(Vec3::new(0.851, -0.490, 0.0)) < 0.003);
}

#[test]
fn joints_swing_alike_at_any_rate_and_return_to_their_pose() {
    let tips = RATES.map(|rate| {
        let mut game = Game::at(rate);
        let hips = game.spawn(Transform::from_scale(Vec3::splat(2.0)));
        let pose = Transform::from_xyz(0.0, 0.0, -0.1).with_rotation(Quat::from_rotation_x(0.2));
        let mut joints = vec![hips];
        (0..6).for_each(|index| joints.push(game.spawn((pose, ChildOf(joints[index])))));
        game.app.world_mut().entity_mut(joints[1]).insert(Bones::to(joints[6]));
        game.play_moving(1, hips, |t| Vec3::X * 0.5 * (1.0 - (std::f32::consts::PI * t).cos()));
        let swung = game.transform(joints[1]).rotation;
        game.play(6);
        assert!(
            joints[1..]
                .iter()
                .all(|&it| game.transform(it).rotation.abs_diff_eq(pose.rotation, 1e-4))
        );
        assert_eq!(game.rests(), [Mover::Bones]);
        swung
    });
    assert!(
        tips[0].y.abs() > 0.003 && tips.iter().all(|it| it.abs_diff_eq(tips[3], 1e-3)),
        "{tips:?}"
    );
}
