//! Testing the Python package.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::PathBuf;

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::tools;

/// Puts the module beside its sources, as `maturin develop` would, but from the workspace's own
/// build, so that nothing is compiled twice. Gives a Python that has the tests' packages.
fn set_up(shell: &Shell) -> Result<PathBuf> {
    let built =
        tools::program(shell)?.with_file_name(format!("{DLL_PREFIX}huygens_python{DLL_SUFFIX}"));
    let module =
        format!("python/huygens/_native.{}", if cfg!(windows) { "pyd" } else { "abi3.so" });
    // Writing into it would crash an interpreter that has it loaded.
    shell.remove_path(&module)?;
    shell.copy_file(built, module)?;
    tools::python(shell, "xtask/requirements.txt")
}

pub fn test(shell: &Shell) -> Result<()> {
    let (python, program) = (set_up(shell)?, tools::program(shell)?);
    let package = shell.current_dir().join("python");
    cmd!(shell, "{python} -m pytest -q python")
        .env("PYTHONPATH", package)
        .env("HUYGENS", program)
        .run()?;
    Ok(())
}
