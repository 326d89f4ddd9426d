// A whole page with a box and a reading over each glyph. Boxes are buttons; arrows move among them.

import { button, count, fill, h, svg } from "../dom.js";
import { edit } from "../project.js";
import { onDraggedBox } from "./dragging.js";
import { editGlyph } from "./glyph-dialog.js";
import { describe, onPage, outline, picture, standing, upright } from "./picture.js";

const LEGEND = { sure: "sure", doubtful: "doubtful", named: "your label", unread: "left unread" };

export function pageOverlay() {
  const sheet = h("div", { class: "sheet" }), chosen = new Set();
  const merge = button("", () => edit("merge", { glyphs: [...chosen] }), { class: "primary", hidden: true });
  const zoom = h("input", {
    type: "range", min: 1, max: 4, step: 0.25, value: 1,
    oninput: () => sheet.style.setProperty("--zoom", zoom.value),
  });
  const legend = Object.entries(LEGEND).map(([kind, text]) => h("span", { class: `key ${kind}` }, text));
  const node = h("section", { class: "card overlay", "aria-label": "The page" },
    h("div", { class: "row quiet" }, legend, merge, h("label", { class: "last" }, "Zoom", zoom)), sheet);
  const band = svg("g", { class: "band" });
  let current, shown, frame;

  // Shows where the line that is being typed lies, and scrolls only the sheet to it.
  function highlight(box) {
    fill(band, box && frame && outline(frame, box));
    if (!box) return;
    const line = band.getBoundingClientRect(), seen = sheet.getBoundingClientRect();
    if (line.top < seen.top || line.bottom > seen.bottom) sheet.scrollTop += line.top - seen.top - seen.height / 3;
  }

  async function addBox(box) {
    const [id] = await edit(`pages/${frame.id}/box`, { box: box.map((each) => Math.max(Math.round(each), 0)) });
    await editGlyph(id);
  }

  function showChosen() {
    merge.hidden = chosen.size < 2;
    merge.textContent = `Merge ${count(chosen.size, "glyph")}`;
  }

  function mark(page, glyph, size) {
    const [x0, y0, x1] = upright(page, glyph.box), text = glyph.label ?? glyph.guess ?? "?";
    const press = (event) => {
      current = glyph.id;
      if (!event.shiftKey) return editGlyph(glyph.id);
      if (!chosen.delete(glyph.id)) chosen.add(glyph.id);
      box.classList.toggle("chosen");
      showChosen();
    };
    const box = svg("g", {
      class: `glyph ${standing(glyph)}`, role: "button", tabindex: -1, "aria-label": describe(glyph),
      "data-id": glyph.id, onclick: press,
      onkeydown: (event) => {
        const next = { ArrowLeft: box.previousSibling, ArrowRight: box.nextSibling }[event.key];
        if (next) next.focus();
        else if (event.key === "Enter" || event.key === " ") press(event);
        else return;
        event.preventDefault();
      },
    },
    outline(page, glyph.box),
    standing(glyph) !== "unnamed" &&
      svg("text", { x: (x0 + x1) / 2, y: y0 - 0.3 * size, "font-size": size, "stroke-width": size / 4 }, text));
    return box;
  }

  function update(page) {
    if (shown === (shown = JSON.stringify(page))) return;
    const glyphs = page.lines.flatMap((line) => line.glyphs), hadFocus = sheet.contains(document.activeElement);
    const heights = glyphs.map(({ box }) => upright(page, box)).map((box) => box[3] - box[1]);
    const size = Math.min(0.5 * heights.sort((a, b) => a - b)[heights.length >> 1], page.width / 32);
    const marks = glyphs.map((glyph) => mark(page, glyph, size));
    frame = page;
    sheet.style.setProperty("--widest", `${2 * (page.rotation % 180 ? page.height : page.width)}px`);
    chosen.clear();
    showChosen();
    fill(sheet, picture(page, upright(page, [0, 0, page.width, page.height]),
      { role: "group", "aria-label": `Glyphs of ${page.name}` }, band,
      page.unread.map((box) => outline(page, box, { class: "unread", onclick: () => addBox(box) })), svg("g", {}, marks)));
    onDraggedBox(sheet.firstChild, (box) => addBox(onPage(page, box)));
    const entry = marks[Math.max(glyphs.findIndex(({ id }) => id === current), 0)];
    entry?.setAttribute("tabindex", 0);
    if (hadFocus) entry?.focus({ preventScroll: true });
  }

  return { node, update, highlight };
}
