// Build elements. Strings become text nodes, so nothing that a user wrote is ever parsed as markup.

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value != null && value !== false) node.setAttribute(name, value === true ? "" : value);
  }
  return fill(node, ...children);
}

export const h = (tag, attributes = {}, ...children) =>
  filled(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export function fill(node, ...children) {
  node.replaceChildren(...children.flat().filter(Boolean));
  return node;
}

// Show a node for each item. Nodes that stay are updated in place, and keep focus and typed text.
export function reconcile(parent, items, keyOf, create) {
  const wanted = new Set(items.map(keyOf));
  for (const node of [...parent.children]) if (!wanted.has(node.key)) node.remove();
  const present = new Map([...parent.children].map((node) => [node.key, node]));
  items.forEach((item, place) => {
    const key = keyOf(item);
    const node = present.get(key) ?? Object.assign(create(item), { key });
    node.update?.(item);
    if (parent.children[place] !== node) parent.insertBefore(node, parent.children[place] ?? null);
  });
}

export const button = (text, onclick, attributes = {}) =>
  h("button", { type: "button", onclick, ...attributes }, text);

export const field = (name, attributes = {}) =>
  h("input", {
    type: "text", "aria-label": name, dir: "auto", autocomplete: "off", autocapitalize: "off",
    spellcheck: "false", ...attributes,
  });

// Enter in a field submits its form, except where it ends an input method's composition.
export const form = (action, attributes, ...children) =>
  h("form", { ...attributes, onsubmit: (event) => (event.preventDefault(), action()) }, ...children);

export function setOptions(select, options, chosen = select.value) {
  reconcile(select, options, (each) => each.join(), ([value, title]) => h("option", { value }, title));
  select.value = options.some(([value]) => value === chosen) ? chosen : options[0]?.[0];
}

export const empty = (title, ...more) => h("div", { class: "empty" }, h("h2", {}, title), ...more);

export const count = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

export const percent = (share, digits = 0) => `${(100 * share).toFixed(digits)}%`;

export const ranking = (rows) =>
  h("ol", { class: "ranking" }, rows.map(({ name, share }) =>
    h("li", {}, h("bdi", {}, name), h("progress", { value: share, "aria-hidden": "true" }),
      h("span", { class: "quiet" }, percent(share)))));
