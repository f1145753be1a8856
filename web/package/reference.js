// Writes docs/reference/ from the package's declarations: a page for each entry.

import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";

const here = new URL(".", import.meta.url);
const folder = new URL("../../docs/reference/", here);
/** tsc starts each statement at the margin, after its comment. */
const STATEMENT = /^(?:\/\*\*((?:(?!\*\/).)*)\*\/\n)?([a-z].*?)(?=^[a-z/]|(?!.))/gms;
const DECLARATION = /^(?:export )?(?:declare )?(?:abstract )?(?:class|interface|type|function|const) (\w+)/;

/** A file's declarations by name, where each name that it imports is from, and what it exports. */
function read(url) {
  const file = { declarations: new Map(), sources: new Map(), exports: new Set(), stars: [] };
  for (const [, comment = "", code] of readFileSync(url, "utf8").matchAll(STATEMENT)) {
    const name = DECLARATION.exec(code)?.[1];
    const [, names, path] = /^(?:im|ex)port (?:type )?(\*|\{.*?\}) from "(\..*?)\.js"/s.exec(code) ?? [];
    const source = path && new URL(`${path}.d.ts`, url);
    const listed = name ? [name] : (names?.replaceAll("type ", "").match(/\w+/g) ?? []);
    if (name) file.declarations.set(name, [...(file.declarations.get(name) ?? []), { comment, code }]);
    if (names === "*") file.stars.push(source);
    else if (source && existsSync(source)) for (const it of listed) file.sources.set(it, source);
    if (code.startsWith("export")) for (const it of listed) file.exports.add(it);
  }
  return file;
}

/** Adds a name to `found`, and then all that its declaration names. */
function collect(url, name, found) {
  const { declarations, sources } = read(url);
  const parts = declarations.get(name);
  if (found.has(name) || !(parts || sources.has(name))) return;
  if (!parts) return collect(sources.get(name), name, found);
  found.set(name, parts);
  const code = parts.map((it) => it.code.replace(/\/\*\*.*?\*\//gs, "")).join("");
  for (const other of new Set(code.match(/\w+/g))) collect(url, other, found);
}

function section(name, parts) {
  const words = parts[0].comment.replace(/^ *\* ?/gm, "").trim();
  const code = parts
    .map((it) => it.code.replace(/^(export )?(declare )?/, "").replace(/^ *(#private|private .*);\n/gm, ""))
    .join("")
    .replace(/^( {4})+/gm, (indent) => " ".repeat(indent.length / 2));
  return `## ${name}\n\n${words && `${words}\n\n`}\`\`\`typescript\n${code.trim()}\n\`\`\`\n`;
}

const { name: root, exports } = JSON.parse(readFileSync(new URL("package.json", here), "utf8"));
const rows = [];
rmSync(folder, { recursive: true, force: true });
mkdirSync(folder, { recursive: true });
for (const [path, files] of Object.entries(exports).filter(([, it]) => it.import)) {
  const [entry, url] = [root + path.slice(1), new URL(files.import.replace(/js$/, "d.ts"), here)];
  const file = read(url);
  // An entry that only hands another on has that one's page.
  if (file.exports.size === 0) continue;
  const found = new Map();
  const exported = [url, ...file.stars].flatMap((from) =>
    [...read(from).exports].map((name) => [from, name]),
  );
  for (const [from, name] of exported) collect(from, name, found);
  const isValue = (name) =>
    /^(export )?declare/.test(found.get(name)[0].code) && exported.some((it) => it[1] === name);
  const names = [...found.keys()].sort();
  const [values, types] = [names.filter(isValue), names.filter((it) => !isValue(it))];
  const links = (list, page = "") => list.map((it) => `[${it}](${page}#${it.toLowerCase()})`).join(", ");
  const sections = [...values, ...types].map((it) => section(it, found.get(it)));
  const page = `${entry.split("/").at(-1)}.md`;
  const head = `# \`${entry}\`\n\n${links(values)}\n\nTypes and base classes: ${links(types)}\n`;
  writeFileSync(new URL(page, folder), [head, ...sections].join("\n"));
  rows.push(`| [\`${entry}\`](${page}) | ${links(values, page)} |\n`);
}
writeFileSync(
  new URL("README.md", folder),
  `# JavaScript reference

\`cargo xtask package\` writes these pages from the package's typings, so edit those. [The guide](../web.md) has examples.

| Entry | Has |
|---|---|
${rows.join("")}`,
);
