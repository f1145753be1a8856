//! Finding a program, or installing Debian's.

use std::env;
use std::path::PathBuf;
use std::sync::Mutex;

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

/// The program that `variable` names, or the first of `names` on the path, or that of Debian's
/// `package`, which it installs. A name may be a whole path.
pub fn program(shell: &Shell, variable: &str, names: &[&str], package: &str) -> Result<PathBuf> {
    // apt refuses to run twice at once.
    static INSTALLING: Mutex<()> = Mutex::new(());
    let _turn = INSTALLING.lock();
    let find = || {
        let folders: Vec<PathBuf> = env::split_paths(&env::var_os("PATH")?).collect();
        let mut paths = names.iter().flat_map(|name| folders.iter().map(move |it| it.join(name)));
        paths.find(|path| path.is_file())
    };
    if let Some(path) = env::var_os(variable).map(PathBuf::from).or_else(find) {
        return Ok(path);
    }
    let advice = || format!("install {package}, or set {variable} to the path of {}", names[0]);
    let is_root = cmd!(shell, "id -u").read().is_ok_and(|id| id == "0");
    let runner = if is_root { "env" } else { "sudo" };
    cmd!(shell, "{runner} apt-get update -qq").run().with_context(advice)?;
    cmd!(shell, "{runner} DEBIAN_FRONTEND=noninteractive apt-get install -y -qq {package}")
        .run()
        .with_context(advice)?;
    find().with_context(advice)
}
