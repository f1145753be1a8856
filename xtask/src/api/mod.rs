//! Listings of the public interfaces, so that no change to one goes unnoticed.

mod command_line;
pub mod rust;
mod typescript;

use anyhow::{Result, bail};
use xshell::Shell;

pub use self::rust::bevy;
pub use self::typescript::typescript;
use crate::check::Part;
use crate::{python, web};

/// Adds what is newly public to the listings.
pub fn update(shell: &Shell, only: Option<Part>) -> Result<()> {
    let parts = [Part::Rust, Part::Python, Part::Web, Part::Bevy];
    only.as_ref().map_or(&parts[..], std::slice::from_ref).iter().try_for_each(|part| match part {
        Part::Rust => workspace(shell, true),
        Part::Python => python::api(shell, true),
        Part::Web => web::package(shell).and_then(|()| typescript(shell, true)),
        Part::Bevy => bevy(shell, true),
        Part::Roblox | Part::Rapier => bail!("only rust, python, web and bevy have listings"),
    })
}

pub fn workspace(shell: &Shell, update: bool) -> Result<()> {
    rust::workspace(shell, update)?;
    command_line::command_line(shell, update)
}

/// Compares a listing with its file in compat/, or with `update` adds what is new to that file.
pub fn keep(shell: &Shell, name: &str, mut lines: Vec<String>, update: bool) -> Result<()> {
    lines.sort();
    lines.dedup();
    let path = format!("compat/{name}.txt");
    let kept = shell.read_file(&path).unwrap_or_default();
    let gone: Vec<&str> = kept.lines().filter(|line| !lines.iter().any(|it| it == line)).collect();
    if !gone.is_empty() {
        bail!(
            "programs may rely on these lines of {path}, which no longer hold:\n{}\n\
             Bring them back; or if a line has only been widened, delete it and run `cargo xtask api`",
            gone.join("\n")
        );
    }
    if update {
        shell.write_file(&path, lines.join("\n") + "\n")?;
    } else if let Some(new) = lines.iter().find(|line| !kept.lines().any(|it| it == *line)) {
        bail!("this is new, and becomes a promise: {new}\nIf it is meant, run `cargo xtask api`");
    }
    Ok(())
}
