/** Building the page. Strings always become text, never markup. */

type Child = Node | string | false | null | undefined;

/** An element with these attributes and children. */
export function element<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  attributes: Record<string, string | number | undefined> = {},
  ...children: Child[]
): HTMLElementTagNameMap[K] {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) node.setAttribute(name, String(value));
  }
  node.append(...children.filter((child): child is Node | string => Boolean(child)));
  return node;
}

export function row(...children: Child[]): HTMLElement {
  return element("div", { class: "row" }, ...children);
}

export function card(title: string, ...children: Child[]): HTMLElement {
  return element("section", { class: "card", "aria-label": title }, element("h3", {}, title), ...children);
}

export function button(text: string, act: () => void): HTMLButtonElement {
  const node = element("button", { type: "button" }, text);
  node.addEventListener("click", act);
  return node;
}

/** A menu of values, each with its text. */
export function menu(
  name: string,
  choices: (readonly [string, string])[],
  choose: (value: string) => void,
): HTMLSelectElement {
  const node = element(
    "select",
    { name },
    ...choices.map(([value, text]) => element("option", { value }, text)),
  );
  node.addEventListener("change", () => choose(node.value));
  return node;
}

export function field(label: string, control: HTMLElement): HTMLElement {
  return element("label", { class: "field" }, element("span", {}, label), control);
}

/** Changes a node's text only if it differs, which spares the browser a layout. */
export function setText(node: Node, text: string): void {
  if (node.textContent !== text) node.textContent = text;
}

export function download(name: string, content: BlobPart): void {
  const href = URL.createObjectURL(new Blob([content]));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}
