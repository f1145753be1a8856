//! Tests and linters.

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::tools::{self, NPM, TESTED};
use crate::{packages, python, web};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Part {
    /// The workspace's crates and the manual
    Rust,
    /// The Python package and its page of the manual
    Python,
    /// The npm package, the examples and the laboratory
    Web,
    /// The Bevy plugin
    Bevy,
    /// The Luau module
    Roblox,
    /// Ropes that pull the bodies of a real physics engine
    Rapier,
    /// The crates and the Python sdist, built and run outside the checkout
    Packages,
}

/// Two lanes that take about as long as each other, so that no core is idle at the end. The first has the
/// workspace's build. The second has build folders of its own, but for Python, which comes when that build is done.
const LANES: [&[Part]; 2] = [
    &[Part::Rust, Part::Web],
    &[Part::Bevy, Part::Roblox, Part::Rapier, Part::Packages, Part::Python],
];

pub fn test(shell: &Shell, only: Option<Part>) -> Result<()> {
    match only {
        Some(part) => test_part(shell, part),
        None => tools::side_by_side(shell, LANES, test_parts),
    }
}

pub fn lint(shell: &Shell) -> Result<()> {
    lint_rust(shell)?;
    web::package(shell)?;
    lint_scripts(shell)
}

/// Tests and lints, so that clippy has the core that a browser's tests leave idle.
pub fn all(shell: &Shell) -> Result<()> {
    let lanes = [(LANES[0], lint_scripts as fn(&Shell) -> _), (LANES[1], lint_rust)];
    tools::side_by_side(shell, lanes, |shell, (parts, lint)| {
        test_parts(shell, parts)?;
        lint(shell)
    })
}

fn test_parts(shell: &Shell, parts: &[Part]) -> Result<()> {
    parts.iter().try_for_each(|&part| test_part(shell, part))
}

fn test_part(shell: &Shell, part: Part) -> Result<()> {
    if matches!(part, Part::Rust | Part::Python | Part::Web) {
        tools::ffmpeg(shell)?;
    }
    match part {
        Part::Rust => cmd!(shell, "cargo test {TESTED...}").run()?,
        Part::Python => python::test(shell)?,
        Part::Web => {
            web::lab(shell, None)?;
            cmd!(shell, "{NPM} --prefix web test")
                .env("CHROMIUM", tools::chromium(shell)?)
                .env("FIREFOX", tools::firefox(shell)?)
                // The web tests hold the browser to the native program's bits.
                .env("HUYGENS", tools::program(shell)?)
                .run()?;
        }
        Part::Bevy => {
            cmd!(shell, "cargo test --locked --all-features --manifest-path bevy/Cargo.toml")
                .run()?;
            packages::bevy(shell)?;
        }
        Part::Roblox => {
            cmd!(shell, "cargo test --locked --manifest-path roblox/test/Cargo.toml").run()?
        }
        Part::Rapier => {
            cmd!(shell, "cargo test --locked --all-features --manifest-path rapier/Cargo.toml")
                .run()?;
        }
        Part::Packages => packages::test(shell)?,
    }
    Ok(())
}

fn lint_rust(shell: &Shell) -> Result<()> {
    cmd!(shell, "rustup component add rustfmt clippy").ignore_status().ignore_stderr().run().ok();
    for manifest in ["", "bevy/", "bench/springs/", "rapier/", "fuzz/", "roblox/test/"]
        .map(|it| format!("{it}Cargo.toml"))
    {
        cmd!(shell, "cargo fmt --all --check --manifest-path {manifest}").run()?;
        let with_features = ["Cargo.toml", "bevy/Cargo.toml", "rapier/Cargo.toml"];
        let features = with_features.contains(&&*manifest).then_some("--all-features");
        cmd!(shell, "cargo clippy --locked --manifest-path {manifest} --workspace --all-targets {features...} -- -D warnings").run()?;
    }

    // A microcontroller has no standard library to fall back on.
    let bare = "thumbv7em-none-eabihf";
    tools::rust_target(shell, bare)?;
    for features in ["--no-default-features", "--features=mint,serde"] {
        cmd!(shell, "cargo clippy --locked -p huygens {features} --target {bare} -- -D warnings")
            .run()?;
    }
    Ok(())
}

/// Python and TypeScript. The npm package must have been built.
fn lint_scripts(shell: &Shell) -> Result<()> {
    let python = tools::python(shell, "xtask/requirements.txt")?;
    for check in [
        &["ruff", "format", "--check"][..],
        &["ruff", "check"],
        &["mypy", "bench", "python/huygens"],
    ] {
        cmd!(shell, "{python} -m {check...}").run()?;
    }
    Ok(cmd!(shell, "{NPM} --prefix web run lint").run()?)
}
