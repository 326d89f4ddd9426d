// A page's lines, each as a strip of the image over a field with its text. A table keeps its shape.

import { field, fill, form, h, reconcile, svg } from "../dom.js";
import { tell } from "../notices.js";
import { edit } from "../project.js";
import { editGlyph } from "./glyph-dialog.js";
import { outline, picture, standing, upright } from "./picture.js";

export function lineList(onFocus) {
  const rows = h("div", { class: "rows" }), hint = h("p", { class: "quiet" });
  const node = h("section", { class: "card lines", "aria-label": "The text" }, hint, rows);

  function update(page) {
    hint.textContent = page.lines.length
      ? "Type a line and press Enter, or click a box. On the page, drag around a glyph to box it anew."
      : "No writing was found on this page. Drag around a glyph to add it.";
    const areas = gridAreas(page.lines);
    const items = page.lines.map((line, place) => ({ page, line, number: place + 1, area: areas[place] }));
    rows.style.setProperty("--columns", Math.max(0, ...page.lines.map(({ cell }) => cell?.column ?? 0)) + 1);
    // A new reading gives a line a new id, but it is still the line that is being typed in.
    reconcile(rows, items, ({ line }) => `${page.id} ${line.box[1]} ${line.box[0]}`, () => lineRow(onFocus));
  }

  return { node, update };
}

// Each line gets a row, but the cells of a table's row share theirs.
function gridAreas(lines) {
  let top = 0, bottom = 0, depth = 0, previous;
  return lines.map(({ cell }) => {
    const isSameRow = cell && cell.table === previous?.table && cell.row === previous.row;
    if (!isSameRow) top = bottom + 1;
    depth = isSameRow && cell.column === previous.column ? depth + 1 : 0;
    bottom = Math.max(bottom, top + depth);
    previous = cell;
    return cell ? `${top + depth} / ${cell.column + 1}` : `${top} / 1 / auto / -1`;
  });
}

function lineRow(onFocus) {
  const strip = h("div", { class: "strip" }), note = h("span", { class: "quiet" });
  const text = field("", { onchange: save, onfocus: () => onFocus(box), onblur: () => onFocus(null) });
  const node = form(() => (save(), node.nextSibling?.querySelector("input").focus()), {},
    strip, h("div", { class: "row" }, text, note));
  let id, box, cellPath, saving;

  async function save() {
    const typed = text.value;
    if (!(typed.trim() || text.defaultValue.trim()) || saving === typed) return;
    saving = typed;
    const outcome = await (typed.trim() ? transcribe(typed) : empty()).finally(() => (saving = null));
    text.defaultValue = typed;
    tell(outcome);
  }

  async function transcribe(typed) {
    if (id === null) return edit(cellPath, { text: typed }).then(() => "Saved");
    const { labelled, glyphs } = await edit(`lines/${id}`, { text: typed });
    return labelled === glyphs ? "Saved" : `Saved as a transcript, which labels ${labelled} of ${glyphs} boxes`;
  }

  const empty = () => edit(`lines/${id}/empty`).then(() => "Emptied; Ctrl Z brings it back");

  node.update = ({ page, line, number, area }) => {
    const [x0, y0, x1, y1] = upright(page, line.box), pad = 0.15 * (y1 - y0) + 2;
    const isBlank = !line.typed && line.glyphs.every((glyph) => standing(glyph) === "unnamed");
    const isTyping = text.value !== text.defaultValue;
    ({ id, box } = line);
    cellPath = line.cell && `pages/${page.id}/cells/${line.cell.number}`;
    node.style.gridArea = area;
    node.toggleAttribute("data-cell", Boolean(line.cell));
    text.placeholder = line.cell ? "" : "Type what it says";
    text.ariaLabel = line.cell ? `Row ${line.cell.row + 1}, column ${line.cell.column + 1}` : `Line ${number}`;
    text.defaultValue = isBlank ? "" : line.text;
    if (!isTyping && text.value !== text.defaultValue) text.value = text.defaultValue;
    node.className = line.settled ? "named" : line.doubtful && (!isBlank || id === null) ? "doubtful" : "";
    note.textContent = line.typed ? "typed" : { named: "checked", doubtful: "check" }[node.className] ?? "";
    const marks = line.glyphs.map((glyph) =>
      svg("g", { class: `glyph ${standing(glyph)}`, onclick: () => editGlyph(glyph.id) }, outline(page, glyph.box)));
    const view = picture(page, [x0 - pad, y0 - pad, x1 + pad, y1 + pad], { "aria-hidden": "true" }, marks);
    view.style.setProperty("--aspect", (x1 - x0 + 2 * pad) / (y1 - y0 + 2 * pad));
    fill(strip, (id !== null || line.doubtful) && view);
  };
  return node;
}
