//! Scene files and links.

use huygens_study::{Integrator, Model, Scene, catalogue};

const FILE: &str =
    "format = 1\nsystem = \"damped\"\nduration = 2\n\n[settings]\nangle = \"30°\"\nlength = 0.25\n";

#[test]
fn a_scene_comes_back_to_the_bit_from_a_file_and_from_a_link() {
    let mut random = fastrand::Rng::with_seed(1);
    for system in catalogue::models() {
        let mut scene = Scene::new(system.name()).unwrap();
        for setting in system.settings() {
            _ = scene.set([(&*setting.name, 9.0 * random.f64())]);
        }
        scene.set_integrator(Integrator::new("rk4", Some(random.f64()), None).unwrap());
        let copies =
            [Scene::from_toml(scene.to_toml().as_bytes()), Scene::from_link(&scene.to_link())];
        for copy in copies.map(Result::unwrap) {
            assert_eq!(copy.integrator(), scene.integrator());
            assert!(system.settings().iter().all(|it| copy.get(&it.name) == scene.get(&it.name)));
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
        ("format = 1", "format = 3", "format '3'"),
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
fn a_models_scene_holds_its_text_whatever_is_in_it() {
    let text = "title <b>\"\"\" \'\'\' \\ & % #1\tü\r\nparameter rate = 2\nparameter format = 3\n\
        parameter step = 4\ncoordinate θ = 1rad\nθ'' = -rate*format*step*θ # ?&=";
    let mut scene = Scene::from_model(&Model::parse(text).unwrap());
    scene.assign(["rate=0.1", "θ=1/3"]).unwrap();
    let (file, link) = (scene.to_toml(), scene.to_link());
    assert!(file.contains("format = 2") && link.ends_with("&format=2"));
    assert!(link.chars().all(|c| c.is_ascii_alphanumeric() || "-_.?&=%".contains(c)), "{link}");
    for copy in [Scene::from_toml(file.as_bytes()), Scene::from_link(&link)].map(Result::unwrap) {
        assert_eq!((copy.to_link(), copy.rate(), copy.get("rate")), (link.clone(), 60.0, Ok(0.1)));
    }
    assert!(("model?".len()..link.len()).all(|end| Scene::from_link(&link[..end]).is_err()));
}

#[test]
fn a_link_holds_the_longest_model() {
    let head = "coordinate x = 1\nx'' = -x\n#";
    let text = format!("{head}{}", "é".repeat(((64 << 10) - head.len()) / 2));
    let link = Scene::from_model(&Model::parse(&text).unwrap()).to_link();
    assert_eq!(Scene::from_link(&link).unwrap().model().text(), Some(&*text));
}
