//! Listings of the public interfaces, so that no change to one goes unnoticed.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use regex_lite::Regex;
use xshell::{Shell, cmd};

use crate::check::Part;
use crate::{python, tools, web};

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

fn files(shell: &Shell, folder: &Path) -> Result<Vec<PathBuf>> {
    let nested = |path: PathBuf| if path.is_dir() { files(shell, &path) } else { Ok(vec![path]) };
    Ok(shell.read_dir(folder)?.into_iter().map(nested).collect::<Result<Vec<_>>>()?.concat())
}

/// Each declaration, signature and trait implementation on a crate's pages in `docs`.
pub fn rust(shell: &Shell, docs: &Path, name: &str, update: bool) -> Result<()> {
    let header = Regex::new(
        r#"(?s)<pre class="rust item-decl">.*?</pre>|<h3 class="code-header">.*?</h3>|<h4 class="code-header">pub.*?</h4>"#,
    )?;
    let (markup, spaces) =
        (Regex::new(r"(?s)<summary.*?</summary>|<[^>]*>|ⓘ")?, Regex::new(r"\s+")?);
    let mut lines = Vec::new();
    for page in files(shell, &docs.join(name))?
        .iter()
        .filter(|it| it.extension().is_some_and(|it| it == "html"))
    {
        let (html, place) = (shell.read_file(page)?, page.strip_prefix(docs)?.with_extension(""));
        for found in
            header.find_iter(html.split(r#"id="synthetic-implementations""#).next().unwrap_or(""))
        {
            let text =
                markup.replace_all(&found.as_str().replace("<div", " <div"), "").into_owned();
            let text = text
                .replace("&lt;", "<")
                .replace("&gt;", ">")
                .replace("&amp;", "&")
                .replace("&#39;", "'");
            lines.push(
                format!("{}: {}", place.display(), spaces.replace_all(&text, " "))
                    .replace('\\', "/"),
            );
        }
    }
    keep(shell, name, lines, update)
}

pub fn workspace(shell: &Shell, update: bool) -> Result<()> {
    let docs = tools::target_dir(shell).join("doc");
    cmd!(shell, "cargo doc -q --locked --no-deps -p huygens -p huygens-model -p huygens-study --all-features")
        .env("RUSTDOCFLAGS", "-D warnings")
        .run()?;
    ["huygens", "huygens_study"].iter().try_for_each(|name| rust(shell, &docs, name, update))?;
    command_line(shell, update)
}

pub fn bevy(shell: &Shell, update: bool) -> Result<()> {
    let target = shell.current_dir().join("bevy/target");
    cmd!(
        shell,
        "cargo doc -q --locked --no-deps --manifest-path bevy/Cargo.toml --target-dir {target}"
    )
    .env("RUSTDOCFLAGS", "-D warnings")
    .run()?;
    rust(shell, &target.join("doc"), "bevy_huygens", update)
}

/// Each command's flags, and each system's settings with their defaults, columns and presets.
fn command_line(shell: &Shell, update: bool) -> Result<()> {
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
