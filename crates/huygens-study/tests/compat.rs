//! What was promised: the same bits everywhere, and old files that still open.

use std::fs;
use std::path::{Path, PathBuf};

use huygens::{DoublePendulum, Spring, Tuning};
use huygens_study::Scene;
use huygens_study::map::{Axis, Map};

fn compat(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../compat").join(name)
}

fn lines(name: &str) -> Vec<String> {
    let text = fs::read_to_string(compat(name)).unwrap();
    text.lines().filter(|line| !line.starts_with("# ")).map(String::from).collect()
}

fn hash(numbers: impl IntoIterator<Item = f64>) -> String {
    let bytes =
        numbers.into_iter().flat_map(|it| if it.is_nan() { -1.0 } else { it }.to_le_bytes());
    let mix = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    format!("{:016x}", bytes.fold(0xcbf2_9ce4_8422_2325, mix))
}

fn spring_object() -> Vec<f64> {
    let mut spring = Spring::new(Tuning::WOBBLY, 1.0);
    spring.set_limits(-0.5, 2.0, 0.5).unwrap();
    let frame = |frame: u8| {
        spring.follow(f64::from(frame % 7) - 3.0, f64::from(frame % 5) / 16.0);
        spring.step(0.01);
        spring.position()
    };
    (0..200).map(frame).collect()
}

fn double_object() -> [f64; 2] {
    let mut double = DoublePendulum::new([1.0; 2], [1.0; 2]).unwrap();
    double.reset([2.0, 3.0]);
    (0..3600).for_each(|_| _ = double.step(1.0 / 60.0));
    double.angles()
}

#[test]
fn every_result_has_the_hash_in_the_table() {
    let mut wrong = Vec::new();
    for line in lines("hashes.txt") {
        let (kept, what) = line.split_once(' ').unwrap();
        let hashes = match what.split(' ').collect::<Vec<_>>()[..] {
            ["spring-object"] => vec![hash(spring_object())],
            ["double-object"] => vec![hash(double_object())],
            [link, x, y, measure] => {
                let scene = Scene::from_link(link).unwrap();
                let [x, y] = [x, y].map(|name| Axis::parse(&scene, name, 12).unwrap());
                let levels = Map::new(&scene, x, y, measure).unwrap().at_each_simd_level();
                levels.iter().map(|map| hash(map.compute(2, |_| ()).unwrap())).collect()
            }
            _ => {
                vec![hash(Scene::from_link(what).unwrap().run().unwrap().flat_map(Result::unwrap))]
            }
        };
        wrong.extend(
            hashes.into_iter().filter(|hash| hash != kept).map(|hash| format!("{hash} {what}")),
        );
    }
    assert!(wrong.is_empty(), "these now have other bits:\n{}", wrong.join("\n"));
}

#[test]
fn released_scene_files_open_whole() {
    for path in fs::read_dir(compat("scenes")).unwrap().map(|entry| entry.unwrap().path()) {
        let text = fs::read_to_string(&path).unwrap();
        let saved = Scene::from_toml(text.as_bytes()).unwrap().to_toml();
        assert!(text.lines().all(|line| saved.lines().any(|it| it == line)), "{path:?}");
    }
}

#[test]
fn released_links_open_whole() {
    for link in lines("links.txt") {
        let saved = Scene::from_link(&link).unwrap().to_link();
        let mut fields =
            link.split(['#', '?', '&']).filter(|it| !it.is_empty() && !it.starts_with("lab."));
        assert!(fields.all(|field| saved.split(['?', '&']).any(|it| it == field)), "{link}");
    }
}
