//! The manual's commands, run in order on each page.

#![cfg(unix)]

use std::path::Path;
use std::process::Command;
use std::{env, fs};

#[test]
fn every_command_in_the_manual_works() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let programs = Path::new(env!("CARGO_BIN_EXE_huygens")).parent().unwrap();
    let path = format!("{}:{}", programs.display(), env::var("PATH").unwrap());
    let pages = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let mut count = 0;
    for page in pages.chain([root.join("README.md")]).filter(|page| page.is_file()) {
        let (text, folder) =
            (fs::read_to_string(&page).unwrap(), tempfile::TempDir::new().unwrap());
        // A model's block names its file in its first line.
        for model in text.split("```model\n# ").skip(1).filter_map(|it| it.split("```").next()) {
            let (name, model) = model.split_once('\n').unwrap();
            fs::write(folder.path().join(name), model).unwrap();
        }
        let blocks = text.split("```sh\n").skip(1).filter_map(|rest| rest.split("```").next());
        for line in blocks.flat_map(str::lines) {
            // Other lines build or test the project, and are what is running now.
            let line = line.replace("cargo run --release --", "huygens");
            if line.starts_with("printf") || line.contains("huygens ") && !line.starts_with("cargo")
            {
                let output = Command::new("sh")
                    .args(["-ec", &line])
                    .env("PATH", &path)
                    .current_dir(&folder)
                    .output()
                    .unwrap();
                assert!(
                    output.status.success(),
                    "{page:?}: {line}: {}",
                    String::from_utf8_lossy(&output.stderr)
                );
                count += 1;
            }
        }
    }
    assert!(count > 20);
}
