// A page's lines, each as a strip of the image over a field with its text.

import { field, fill, form, h, reconcile, svg } from "../dom.js";
import { tell } from "../notices.js";
import { edit } from "../project.js";
import { editGlyph } from "./glyph-dialog.js";
import { outline, picture, standing, upright } from "./picture.js";

export function lineList() {
  const rows = h("div", { class: "stack" }), hint = h("p", { class: "quiet" });
  const node = h("section", { class: "card lines", "aria-label": "The text" }, hint, rows);

  function update(page) {
    hint.textContent = page.lines.length
      ? "Type a line and press Enter, or click a box. Shift-click boxes on the page to merge them."
      : "No writing was found on this page.";
    const items = page.lines.map((line, place) => ({ page, line, number: place + 1 }));
    // A new reading gives a line a new id, but it is still the line that is being typed in.
    reconcile(rows, items, ({ line }) => `${page.id} ${line.box[1]} ${line.box[0]}`, lineRow);
  }

  return { node, update };
}

function lineRow() {
  const strip = h("div", { class: "strip" }), note = h("span", { class: "quiet" });
  const text = field("", { placeholder: "Type what it says", onchange: save });
  const node = form(() => (save(), node.nextSibling?.querySelector("input").focus()), {},
    strip, h("div", { class: "row" }, text, note));
  let id, saving;

  async function save() {
    const typed = text.value;
    if (!typed.trim() || saving) return;
    saving = true;
    const { labelled, glyphs } = await edit(`lines/${id}`, { text: typed }).finally(() => (saving = false));
    text.defaultValue = typed;
    tell(labelled === glyphs ? "Saved" : `Saved as a transcript, which labels ${labelled} of ${glyphs} boxes`);
  }

  node.update = ({ page, line, number }) => {
    const [x0, y0, x1, y1] = upright(page, line.box), pad = 0.15 * (y1 - y0) + 2;
    const isBlank = !line.typed && line.glyphs.every((glyph) => standing(glyph) === "unnamed");
    const isTyping = text.value !== text.defaultValue;
    id = line.id;
    text.ariaLabel = `Line ${number}`;
    text.defaultValue = isBlank ? "" : line.text;
    if (!isTyping && text.value !== text.defaultValue) text.value = text.defaultValue;
    node.className = line.settled ? "named" : line.doubtful && !isBlank ? "doubtful" : "";
    note.textContent = line.typed ? "typed" : { named: "checked", doubtful: "check" }[node.className] ?? "";
    const marks = line.glyphs.map((glyph) =>
      svg("g", { class: `glyph ${standing(glyph)}`, onclick: () => editGlyph(glyph.id) }, outline(page, glyph.box)));
    const view = picture(page, [x0 - pad, y0 - pad, x1 + pad, y1 + pad], { "aria-hidden": "true" }, marks);
    view.style.setProperty("--aspect", (x1 - x0 + 2 * pad) / (y1 - y0 + 2 * pad));
    fill(strip, view);
  };
  return node;
}
