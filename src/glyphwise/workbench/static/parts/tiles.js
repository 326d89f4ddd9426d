// A row of glyph pictures, from which strays are pulled by a click, or by Space after the arrows.

import { h } from "../dom.js";
import { editGlyph } from "./glyph-dialog.js";

export function tiles(glyphs, onChange) {
  const pulled = new Set();
  const node = h("div", { class: "tiles" }, glyphs.map((glyph, place) => {
    const isSuspect = glyph.label && glyph.guess && glyph.guess !== glyph.label;
    const tile = h("button", {
      type: "button", class: "tile", tabindex: place ? -1 : 0, "aria-pressed": "false",
      "aria-label": `Pull out glyph ${place + 1}`, "data-id": glyph.id,
      onclick() {
        if (!pulled.delete(glyph.id)) pulled.add(glyph.id);
        tile.ariaPressed = pulled.has(glyph.id);
        onChange();
      },
      ondblclick: () => editGlyph(glyph.id),
      onkeydown(event) {
        const next = { ArrowLeft: tile.previousSibling, ArrowRight: tile.nextSibling }[event.key];
        if (next) next.focus();
        else if (event.key === "Enter") editGlyph(glyph.id);
        else return;
        event.preventDefault();
      },
    }, h("img", { src: glyph.picture, alt: "", draggable: "false" }),
    isSuspect && h("bdi", { title: `Looks like ${glyph.guess}` }, `${glyph.guess}?`));
    return tile;
  }));
  const ids = glyphs.map(({ id }) => id);
  return { node, strays: () => [...pulled], members: () => ids.filter((id) => !pulled.has(id)) };
}
