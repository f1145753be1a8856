//! Tests and linters.

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::tools::{self, NPM, TESTED};
use crate::{python, web};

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
}

pub fn test(shell: &Shell, only: Option<Part>) -> Result<()> {
    let wants = |part: Part| only.is_none_or(|only| only == part);
    let run = |shell: &Shell, parts: &[Part]| {
        parts.iter().filter(|&&part| wants(part)).try_for_each(|&part| test_part(shell, part))
    };
    // What is outside the workspace has build folders of its own, and fills the idle cores.
    tools::side_by_side(
        shell,
        [&[Part::Rust, Part::Python, Part::Web][..], &[Part::Bevy, Part::Roblox, Part::Rapier]],
        run,
    )
}

fn test_part(shell: &Shell, part: Part) -> Result<()> {
    match part {
        Part::Rust => cmd!(shell, "cargo test {TESTED...}").run()?,
        Part::Python => python::test(shell)?,
        Part::Web => {
            web::lab(shell, None)?;
            cmd!(shell, "{NPM} --prefix web test")
                .env("CHROMIUM", tools::chromium(shell)?)
                // The web tests hold the browser to the native program's bits.
                .env("HUYGENS", tools::program(shell)?)
                .run()?;
        }
        Part::Bevy => {
            cmd!(shell, "cargo test --locked --all-features --manifest-path bevy/Cargo.toml")
                .run()?;
        }
        Part::Roblox => {
            cmd!(shell, "cargo run --locked --manifest-path roblox/test/Cargo.toml").run()?
        }
        Part::Rapier => {
            cmd!(shell, "cargo test --locked --manifest-path bench/ropes/Cargo.toml --test crates")
                .run()?;
        }
    }
    Ok(())
}

pub fn lint(shell: &Shell) -> Result<()> {
    cmd!(shell, "rustup component add rustfmt clippy").ignore_status().ignore_stderr().run().ok();
    for manifest in ["", "bevy/", "bench/springs/", "bench/ropes/", "fuzz/", "roblox/test/"]
        .map(|it| format!("{it}Cargo.toml"))
    {
        cmd!(shell, "cargo fmt --all --check --manifest-path {manifest}").run()?;
        let features = (manifest == "Cargo.toml").then_some("--all-features");
        cmd!(shell, "cargo clippy --locked --manifest-path {manifest} --workspace --all-targets {features...} -- -D warnings").run()?;
    }

    // A microcontroller has no standard library to fall back on.
    let bare = "thumbv7em-none-eabihf";
    tools::rust_target(shell, bare)?;
    for features in ["--no-default-features", "--all-features"] {
        cmd!(shell, "cargo clippy --locked -p huygens {features} --target {bare} -- -D warnings")
            .run()?;
    }

    let python = tools::python(shell, "xtask/requirements.txt")?;
    for check in [
        &["ruff", "format", "--check"][..],
        &["ruff", "check"],
        &["mypy", "bench", "python/huygens"],
    ] {
        cmd!(shell, "{python} -m {check...}").run()?;
    }

    web::package(shell)?;
    Ok(cmd!(shell, "{NPM} --prefix web run lint").run()?)
}
