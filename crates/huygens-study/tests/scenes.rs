//! Scene files and links, and a scene played in real time.

use huygens_study::internal::Player;
use huygens_study::{Integrator, Scene, catalogue};

const FILE: &str =
    "format = 1\nsystem = \"damped\"\nduration = 2\n\n[settings]\nangle = \"30°\"\nlength = 0.25\n";

#[test]
fn a_scene_comes_back_to_the_bit_from_a_file_and_from_a_link() {
    let mut random = fastrand::Rng::with_seed(1);
    for system in catalogue::systems() {
        let mut scene = Scene::new(system.name).unwrap();
        for setting in system.settings {
            _ = scene.set([(setting.name, 9.0 * random.f64())]);
        }
        scene.set_integrator(Integrator::new("rk4", Some(random.f64()), None).unwrap());
        let copies =
            [Scene::from_toml(scene.to_toml().as_bytes()), Scene::from_link(&scene.to_link())];
        for copy in copies.map(Result::unwrap) {
            assert_eq!(copy.integrator(), scene.integrator());
            assert!(system.settings.iter().all(|it| copy.get(it.name) == scene.get(it.name)));
        }
    }
}

#[test]
fn a_file_opens_however_an_editor_saved_it() {
    let utf16 = |text: String| text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let forms: [Vec<u8>; 5] = [
        FILE.replace('\n', "\r\n").into(),
        FILE.replace('\n', "\r").into(),
        format!("\u{feff}{FILE}").into(),
        utf16(format!("\u{feff}{FILE}")),
        FILE.chars().map(|c| c as u8).collect(),
    ];
    for form in forms {
        assert_eq!(Scene::from_toml(&form).unwrap().get("angle"), Ok(30_f64.to_radians()));
    }
}

#[test]
fn a_broken_file_names_its_fault() {
    let table = [
        ("format = 1", "format = 2", "format '2'"),
        ("format = 1", "", "no format"),
        ("length", "lenght", "did you mean length"),
        ("0.25", "0,25", "line 7"),
        ("0.25", "nan", "not a finite number"),
        ("0.25", "[1]", "number or text"),
        ("[settings]", "", "under [settings]"),
        ("\"30°\"", "30", "30deg"),
    ];
    for (good, bad, fault) in table {
        let error = Scene::from_toml(FILE.replace(good, bad).as_bytes()).unwrap_err().to_string();
        assert!(error.contains(fault), "{error}");
    }
    assert!(
        Scene::from_toml(&vec![b' '; Scene::MAX_FILE_SIZE + 1])
            .unwrap_err()
            .message()
            .contains("1 MiB")
    );
}

#[test]
fn a_link_cut_short_anywhere_in_its_values_is_refused() {
    let link = Scene::new("double").unwrap().to_link();
    assert!(("double?".len()..link.len()).all(|end| Scene::from_link(&link[..end]).is_err()));
}

#[test]
fn playback_speed_and_scrubbing_do_not_change_the_motion() {
    for system in ["double", "rope"] {
        let [mut fast, mut slow] =
            [0; 2].map(|_| Player::new(Scene::new(system).unwrap(), 2).unwrap());
        (0..64).for_each(|_| fast.advance(2.0 / 64.0).unwrap());
        (0..256).for_each(|_| slow.advance(1.0 / 64.0).unwrap());
        slow.seek(2.0).unwrap();
        assert!(fast.drawings().eq(slow.drawings()), "{system}");
    }
}

#[test]
fn a_parameter_changed_in_mid_swing_moves_nothing_and_is_scrubbed_back_over() {
    for system in catalogue::systems().iter().filter(|it| it.setting("gravity").is_ok()) {
        let mut scene = Scene::new(system.name).unwrap();
        let mut player = Player::new(scene.clone(), 0).unwrap();
        player.advance(0.7).unwrap();
        let bob =
            |player: &Player| player.drawings().next().unwrap().bodies.last().unwrap().position;
        let before = bob(&player);
        scene.set([("gravity", 3.0)]).unwrap();
        player.retune(scene).unwrap();
        assert!((0..2).all(|axis| (bob(&player)[axis] - before[axis]).abs() < 1e-12), "{system:?}");
        player.advance(0.5).unwrap();
        player.seek(0.3).unwrap();
        assert_eq!(player.scene().get("gravity"), Ok(9.81));
    }
}
