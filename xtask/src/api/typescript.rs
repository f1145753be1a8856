//! The listing of the npm package.

use anyhow::Result;
use regex_lite::Regex;
use xshell::Shell;

use super::keep;

/// Each line of the built package's declarations, less comments and imports.
pub fn typescript(shell: &Shell, update: bool) -> Result<()> {
    let dist = shell.current_dir().join("web/package/dist");
    let (comment, link) = (Regex::new(r"(?s)/\*\*.*?\*/")?, Regex::new(r#"from "(\..*)\.js""#)?);
    let (mut pending, mut seen, mut lines) = (
        ["index", "ui", "react", "rope", "rig", "study"].map(|it| dist.join(it)).to_vec(),
        Vec::new(),
        Vec::new(),
    );
    while let Some(module) = pending.pop() {
        let path = module.with_extension("d.ts").canonicalize()?;
        if seen.contains(&path) {
            continue;
        }
        let text = comment.replace_all(&shell.read_file(&path)?, "").into_owned();
        pending.extend(link.captures_iter(&text).map(|it| path.with_file_name(&it[1])));
        let mut owner = module.file_name().unwrap_or_default().to_string_lossy().into_owned();
        for line in text.lines().filter(|it| {
            it.contains(char::is_alphabetic) && !it.starts_with("import") && *it != "export {};"
        }) {
            if let Some((names, _)) = line
                .strip_prefix("export {")
                .or(line.strip_prefix("export type {"))
                .and_then(|it| it.split_once('}'))
            {
                lines.extend(
                    names
                        .split(',')
                        .map(str::trim)
                        .filter(|it| !it.is_empty())
                        .map(|it| format!("{owner} exports {it}")),
                );
            } else if line.starts_with(' ') {
                lines.push(format!("{owner} {}", line.trim()));
            } else {
                owner = line.replace("export ", "").replace("declare ", "");
                lines.push(owner.clone());
            }
        }
        seen.push(path);
    }
    keep(shell, "typescript", inherited(&lines, "Network", "Conditions"), update)
}

/// Lists what ropes and rigs inherit as their own, which is how a program sees it.
fn inherited(lines: &[String], class: &str, options: &str) -> Vec<String> {
    let bases = [
        (class, format!("abstract class {class} {{")),
        (options, format!("interface {options} {{")),
    ];
    let mut lines = lines.to_vec();
    for (base, heading) in bases {
        let members: Vec<String> =
            lines.iter().filter_map(|it| it.strip_prefix(&heading).map(str::to_owned)).collect();
        let clause = format!(" extends {base} {{");
        let heirs: Vec<String> =
            lines.iter().filter_map(|it| it.strip_suffix(&clause).map(str::to_owned)).collect();
        lines = lines.iter().map(|it| it.replace(&clause, " {")).collect();
        for heir in heirs {
            lines.extend(members.iter().map(|member| format!("{heir} {{{member}")));
        }
    }
    lines
}
