//! Building the npm package and the laboratory.

use anyhow::Result;
use wasm_bindgen_cli_support::Bindgen;
use xshell::{Shell, cmd};

use crate::tools;

const TARGET: &str = "wasm32-unknown-unknown";

/// Each module's feature in huygens-wasm, and its optimisation level. All but the last run on every
/// frame, and a rope built for size takes four times as long.
const MODULES: [(&str, &str); 3] = [("motion", "3"), ("rope", "3"), ("study", "z")];

pub fn package(shell: &Shell) -> Result<()> {
    tools::rust_target(shell, TARGET)?;
    tools::npm_packages(shell)?;
    // Panic messages name source files, and must not give away the folders that they were in.
    let home = std::env::home_dir().unwrap_or_default();
    let cargo_home = std::env::var_os("CARGO_HOME").map_or(home.join(".cargo"), Into::into);
    let mut flags = vec!["-Ctarget-feature=+simd128".to_owned()];
    // With half the usual stack, every static's address is a byte shorter.
    flags.push("-Clink-arg=-zstack-size=524288".to_owned());
    let registries = shell.read_dir(cargo_home.join("registry/src")).unwrap_or_default();
    flags
        .extend(registries.iter().map(|it| format!("--remap-path-prefix={}=crates", it.display())));

    // Most of a module's time is spent on one core, so they are built side by side.
    tools::side_by_side(shell, MODULES, |shell, (module, level)| {
        build(shell, module, level, &flags)
    })?;
    cmd!(shell, "node web/package/build.js").run()?;
    Ok(cmd!(shell, "node web/package/reference.js").run()?)
}

fn build(shell: &Shell, module: &str, level: &str, flags: &[String]) -> Result<()> {
    let folder = tools::target_dir(shell).join("wasm").join(module);
    let mut flags = flags.to_vec();
    if module == "rope" {
        // Loops of unknown length gain nothing here from unrolling, and it makes the module larger.
        let limits = ["unroll-runtime", "unroll-allow-partial"];
        flags.extend(limits.map(|it| format!("-Cllvm-args=-{it}=false")));
    }
    cmd!(shell, "cargo build -q --locked -p huygens-wasm --features {module} --profile wasm --target {TARGET} --target-dir {folder}")
        .env("CARGO_PROFILE_WASM_OPT_LEVEL", level)
        .env("CARGO_ENCODED_RUSTFLAGS", flags.join("\u{1f}"))
        .run()?;
    Bindgen::new()
        .input_path(folder.join(TARGET).join("wasm/huygens_wasm.wasm"))
        .out_name(module)
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .remove_name_section(true)
        .remove_producers_section(true)
        .generate(shell.current_dir().join("web/package/src/generated"))
}

/// Builds the laboratory, and serves it if given a port.
pub fn lab(shell: &Shell, port: Option<u16>) -> Result<()> {
    package(shell)?;
    cmd!(shell, "node web/lab/build.js").run()?;
    if let Some(port) = port.map(|port| port.to_string()) {
        cmd!(shell, "node web/lab/serve.js {port}").run()?;
    }
    Ok(())
}
