//! The listings of the crates, by cargo-public-api's library.

use std::path::Path;
use std::{env, process};

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

use super::keep;
use crate::tools;

const STAND_IN: &str = "XTASK_AS_RUSTDOC";

/// A stable rustdoc writes JSON only with `RUSTC_BOOTSTRAP` set. If cargo had that too, it would
/// rebuild every macro, so it is given this program as its rustdoc.
pub fn stand_in_for_rustdoc() -> Result<()> {
    if env::var_os(STAND_IN).is_some() {
        let mut rustdoc = process::Command::new("rustdoc");
        let status = rustdoc.args(env::args_os().skip(1)).env("RUSTC_BOOTSTRAP", "1").status()?;
        process::exit(status.code().unwrap_or(1));
    }
    Ok(())
}

/// Writes the JSON for some crates, and refuses broken links in their docs.
fn document(shell: &Shell, target: &Path, crates: &[&str]) -> Result<()> {
    let command = cmd!(shell, "cargo doc -q --locked --no-deps --target-dir {target} {crates...}");
    Ok(command
        .env("RUSTDOC", env::current_exe()?)
        .env(STAND_IN, "1")
        .env("RUSTDOCFLAGS", "-D warnings -Z unstable-options --output-format json")
        .run()?)
}

fn items(target: &Path, name: &str) -> Result<Vec<String>> {
    let json = target.join(format!("doc/{name}.json"));
    let api = public_api::Builder::from_rustdoc_json(json).omit_blanket_impls(true).build();
    let api = api.context("this Rust's rustdoc may need a later public-api in xtask/Cargo.toml")?;
    // Of the traits that the compiler gives, only Send and Sync are promised.
    let is_promised = |line: &String| {
        !["Freeze", "Unpin", "UnwindSafe", "StructuralPartialEq"].iter().any(|it| line.contains(it))
    };
    Ok(api.items().map(ToString::to_string).filter(is_promised).collect())
}

pub fn workspace(shell: &Shell, update: bool) -> Result<()> {
    let target = tools::target_dir(shell);
    document(
        shell,
        &target,
        &["-phuygens", "-phuygens-model", "-phuygens-study", "--all-features"],
    )?;
    keep(shell, "rust/huygens", items(&target, "huygens")?, update)?;
    // A crate's JSON only names what it re-exports from another.
    let mut lent = items(&target, "huygens_model")?;
    lent.retain(|line| {
        ["Error", "Unit"].iter().any(|it| line.contains(&format!("huygens_model::{it}")))
    });
    keep(shell, "rust/huygens_study", [items(&target, "huygens_study")?, lent].concat(), update)
}

pub fn bevy(shell: &Shell, update: bool) -> Result<()> {
    let target = shell.current_dir().join("bevy/target");
    document(shell, &target, &["--manifest-path=bevy/Cargo.toml"])?;
    keep(shell, "rust/bevy_huygens", items(&target, "bevy_huygens")?, update)
}
