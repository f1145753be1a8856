//! Fuzzing the parsers with libFuzzer, on stable Rust.

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::tools;

/// What `cargo fuzz` would pass, less the sanitizers, which safe Rust has little use for.
const COVERAGE: &str = "-Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-level=4 \
    -Cllvm-args=-sanitizer-coverage-inline-8bit-counters -Cllvm-args=-sanitizer-coverage-pc-table \
    -Cllvm-args=-sanitizer-coverage-trace-compares";

pub fn run(shell: &Shell, seconds: u32) -> Result<()> {
    let (folder, limit) =
        (tools::target_dir(shell).join("fuzz"), format!("-max_total_time={seconds}"));
    // Naming the target keeps the flags away from build scripts.
    let host = cmd!(shell, "rustc --print host-tuple").read()?;
    cmd!(shell, "cargo build --locked --release --features engine --manifest-path fuzz/Cargo.toml --target {host} --target-dir {folder}")
        .env("RUSTFLAGS", COVERAGE)
        .run()?;
    for name in ["values", "models", "links", "measurements"] {
        let corpus = shell.create_dir(folder.join("corpus").join(name))?;
        cmd!(shell, "{folder}/{host}/release/{name} {limit} -timeout=20 -artifact_prefix={folder}/ {corpus} fuzz/seeds/{name}").run()?;
    }
    Ok(())
}
