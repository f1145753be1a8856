//! `huygens fit`, as a user runs it.

mod desk;

use std::fs;

use desk::Desk;
use serde_json::Value;

/// A folder that holds `swing.csv`: a pendulum of 0.75 m, let go from 50°.
fn desk() -> Desk {
    let desk = Desk::new();
    desk.print("run damped length=75cm angle=50deg damping=0.05 --duration 20 -o swing.csv");
    desk
}

#[track_caller]
fn assert_near(value: &Value, truth: f64) {
    assert!((value.as_f64().unwrap() / truth - 1.0).abs() < 1e-4, "{value} is not {truth}");
}

#[test]
fn the_report_gives_the_length_or_gravity_with_errors() {
    let desk = desk();
    let report = desk.json("fit pendulum swing.csv");
    assert_near(&report["period"], std::f64::consts::TAU * (0.75_f64 / 9.81).sqrt());
    assert_near(&report["length"], 0.75);
    assert_near(&report["decay_rate"], 0.025);
    for name in ["period_error", "length_error", "decay_rate_error", "residual"] {
        assert!((0.0..1e-5).contains(&report[name].as_f64().unwrap()), "{name}");
    }
    let report =
        desk.json("fit pendulum swing.csv --value angular_velocity --length 150cm --from 500ms");
    assert_near(&report["gravity"], 2.0 * 9.81);
    assert_eq!(report["source"]["rows"], 1171);
    assert_near(&desk.json("fit pendulum swing.csv --gravity moon")["length"], 0.75 * 1.62 / 9.81);
}

#[test]
fn a_pipe_gets_the_figures_as_csv() {
    let desk = desk();
    let (csv, report) = (desk.print("fit pendulum swing.csv"), desk.json("fit pendulum swing.csv"));
    let (names, values) = csv.trim_end().split_once('\n').unwrap();
    assert!(names.starts_with("period,period_error,length,"));
    for (name, value) in names.split(',').zip(values.split(',')) {
        assert_eq!(report[name].as_f64(), value.parse().ok(), "{name}");
    }
}

#[test]
fn the_saved_scene_replays_the_measurement() {
    let desk = desk();
    desk.print("fit pendulum swing.csv -o fitted.toml");
    let last_angle = |csv: String| -> f64 {
        csv.lines().last().unwrap().split(',').nth(1).unwrap().parse().unwrap()
    };
    let replayed = last_angle(desk.print("run fitted.toml"));
    assert!((replayed - last_angle(desk.read("swing.csv"))).abs() < 1e-5);
}

#[test]
fn a_springs_tuning_can_be_pasted() {
    let desk = desk();
    desk.print("run spring duration=0.5 bounce=0.3 position=0 target=100 --duration 1 -o ease.csv");
    let summary = String::from_utf8(desk.run("fit spring ease.csv").stderr).unwrap();
    let tunings = summary.lines().filter(|line| line.contains('='));
    let tunings: Vec<_> = tunings.map(|line| line.split_once(": ").unwrap().1).collect();
    assert_eq!(tunings.len(), 2);
    for tuning in tunings {
        assert_near(&desk.json(&format!("tune {tuning}"))["bounce"], 0.3);
    }
}

#[test]
fn a_columns_name_stays_text_in_every_output() {
    let desk = desk();
    desk.write("odd.csv", desk.read("swing.csv").replacen("angle", "=<b>&\u{1b}[2J", 1));
    for name in ["fit.svg", "fit.csv", "fit.json", "fit.png"] {
        let summary = desk.print(&format!("fit pendulum odd.csv --value 2 -o {name}"));
        assert!(summary.contains("'=<b>&[2J'") && summary.contains("1201 rows, 0 skipped"));
    }
    assert!(desk.read("fit.svg").contains("=&lt;b&gt;&amp;[2J"));
    assert!(desk.read("fit.csv").starts_with("t,data,fit,residual\n0.0,0.87"));
    assert_near(&serde_json::from_str::<Value>(&desk.read("fit.json")).unwrap()["length"], 0.75);
}

#[test]
fn a_misfit_is_a_question_or_with_approximate_a_warning() {
    let desk = desk();
    desk.print("run damped angle=100deg damping=0.05 --duration 60 -o wide.csv");
    let output = desk.run("fit spring wide.csv --value angle");
    assert!(output.status.code() == Some(2) && output.stdout.is_empty());
    assert!(String::from_utf8_lossy(&output.stderr).contains("or --approximate"));
    let output = desk.run("fit spring wide.csv --value angle --approximate");
    assert!(output.status.success());
    assert!(String::from_utf8_lossy(&output.stderr).contains("\nwarning: the period drifts"));
}

#[test]
fn a_stated_value_has_its_error_in_any_usual_spelling() {
    let desk = desk();
    for length in ["75±0.3cm", "75+-0.3cm", "0.75m+/-3mm", "(75±0.3)cm", "75cm±0.4%", "75cm±0.3"]
    {
        let report = desk.json(&format!("fit pendulum swing.csv --length {length}"));
        assert_near(&report["gravity_error_from_length"], 9.81 * 0.004);
        assert_near(&report["length_error"], 0.003);
    }
    let report = desk.json("fit damped swing.csv length=75±0.3cm --free gravity,damping");
    assert_near(&report["gravity_error"], 9.81 * 0.004);
}

#[test]
fn several_files_give_a_row_each_and_then_their_combination() {
    let desk = desk();
    desk.print("run damped length=76cm angle=20deg damping=0.05 --duration 20 -o again.csv");
    let report = desk.json("fit pendulum swing.csv again.csv");
    assert_eq!(report["runs"][1]["run"], "again.csv");
    assert_near(&report["runs"][1]["length"], 0.76);
    assert_near(&report["length"], 0.755);
    assert!(report["warnings"][0].as_str().unwrap().contains("the runs disagree"));
    assert_eq!(desk.print("fit pendulum swing.csv again.csv").lines().count(), 4);
    assert_eq!(desk.run("fit pendulum swing.csv again.csv -o again.csv").status.code(), Some(2));
}

#[test]
fn a_system_is_fitted_to_several_signals() {
    let desk = desk();
    desk.print("run coupled length=80cm stiffness=1.7 --duration 20 -o pair.csv");
    let renamed = desk.read("pair.csv").replacen("angle1,angle2", "\"left, θ\",right", 1);
    desk.write("pair.csv", renamed);
    let line =
        "fit coupled pair.csv stiffness=2 --free length,stiffness --match angle1=2,angle2=right";
    let report = desk.json(line);
    for (name, truth) in [("length", 0.8), ("stiffness", 1.7), ("angle1", 20_f64.to_radians())] {
        assert_near(&report[name], truth);
        assert!(report[format!("{name}_error")].as_f64().unwrap() < 1e-5);
    }
    desk.print(&format!("{line} -o curves.csv"));
    let curves = desk.read("curves.csv");
    assert!(curves.starts_with("t,angle1_data,angle1_fit,angle1_residual,angle2_data,"));
    assert_eq!(curves.lines().count(), 1202);
    let report = desk.json("fit damped swing.csv --free length,gravity,damping");
    assert_eq!(report["inseparable"], serde_json::json!([["length", "gravity"]]));
}

#[test]
fn a_table_of_periods_gives_gravity() {
    let desk = desk();
    desk.write("table.csv", "L (cm);t (s)\n25;10,0303\n50;14,1850\n75;17,3730\n100;20,0607\n");
    assert_near(&desk.json("fit periods table.csv --swings 10")["gravity"], 9.81);
    desk.print("fit periods table.csv --swings 10 -o table.svg");
    assert!(desk.read("table.svg").contains("length (cm)"));
}

#[test]
fn a_refusal_still_plots_the_data() {
    let desk = desk();
    let ramp: String = (0..50).map(|row| format!("{row}.5,{row}.25\n")).collect();
    desk.write("ramp.csv", format!("t,tilt (deg)\n{ramp}"));
    for (name, is_written) in [("seen.svg", true), ("seen.json", false)] {
        assert_eq!(desk.run(&format!("fit pendulum ramp.csv -o {name}")).status.code(), Some(2));
        assert_eq!(desk.0.path().join(name).exists(), is_written);
    }
    assert!(desk.read("seen.svg").contains("tilt (deg)"));
}

#[test]
fn bad_input_exits_2_and_writes_nothing() {
    let desk = desk();
    desk.write("empty.csv", "");
    let huge = fs::File::create(desk.0.path().join("huge.csv")).unwrap();
    huge.set_len(65 << 20).unwrap();
    let cases = [
        ("fit pendulum empty.csv -o out.png", "'empty.csv': the file is empty"),
        ("fit pendulum huge.csv", "over 64 MiB"),
        ("fit pendulum absent.csv", "cannot read"),
        ("fit pendulum swing.csv -o ./swing.csv", "the measurement itself"),
        ("fit pendulum swing.csv --from 30", "from 0 to 20 s"),
        ("fit pendulum swing.csv --length -1", "length"),
        ("fit pendulum swing.csv --unit cm", "use deg or rad"),
        ("fit pendulum swing.csv --free length", "the system called damped"),
        ("fit damped swing.csv --length 1", "name=value"),
        ("fit pendulm swing.csv", "or pendulum"),
        ("fit spring swing.csv --length 1", "nothing for a spring"),
    ];
    for (line, cause) in cases {
        let output = desk.run(line);
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && said.contains(cause), "{line}: {said}");
        assert!(output.stdout.is_empty());
    }
    assert_eq!(fs::read_dir(&desk.0).unwrap().count(), 3);
}
