//! The listing of the program.

use anyhow::Result;
use regex_lite::Regex;
use xshell::{Shell, cmd};

use super::keep;
use crate::tools;

/// Each command's flags, and each system's settings with their defaults, columns and presets.
pub fn command_line(shell: &Shell, update: bool) -> Result<()> {
    let program = tools::program(shell)?;
    let print = |arguments: &[&str]| cmd!(shell, "{program} {arguments...}").read();
    let firsts = |text: String, pattern: &str| -> Result<Vec<String>> {
        Ok(Regex::new(pattern)?
            .captures_iter(&text)
            .map(|it| it[1].split_whitespace().collect::<Vec<_>>().join(" "))
            .collect())
    };
    let mut lines = Vec::new();
    for command in
        firsts(print(&["--help"])?, r"(?m)^  ([a-z]+) ")?.iter().filter(|it| *it != "help")
    {
        let flags = firsts(print(&[command, "--help"])?, r"(?m)^ {2,6}((?:-\w, )?--[a-z-]+)")?;
        lines.extend(flags.iter().map(|flag| format!("huygens {command} {flag}")));
    }
    for system in firsts(print(&["list"])?, r"(?m)^  ([a-z-]+) ")? {
        for section in print(&["list", &system])?.split("\n\n").skip(2) {
            let heading = section.lines().next().unwrap_or_default().to_lowercase();
            let items = firsts(section.to_owned(), r"(?m)^  (\S+(?: +-?\d\S*| \(.*\))?)")?;
            lines.extend(items.iter().map(|item| format!("{system} {heading}: {item}")));
        }
    }
    keep(shell, "command-line", lines, update)
}
