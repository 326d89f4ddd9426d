// Label, split, merge or discard one glyph.

import { get } from "../api.js";
import { button, field, fill, form, h } from "../dom.js";
import { edit } from "../project.js";
import { describe, inContext } from "./picture.js";

export async function editGlyph(id) {
  const first = await get(`glyphs/${id}`);
  const dialog = h("dialog", { "aria-label": "Edit a glyph", onclose: () => dialog.remove() });
  document.body.append(dialog);
  dialog.showModal();
  show(dialog, first);
}

function show(dialog, glyph) {
  const { id, frame, left, right } = glyph;
  const finish = (path, body) => edit(path, body).then(() => dialog.close());
  const reshape = async (path, body) => show(dialog, await get(`glyphs/${(await edit(path, body))[0]}`));
  const split = (at) => reshape(`glyphs/${id}/split`, { at });
  const merge = (other) => () => reshape("merge", { glyphs: [id, other] });

  const label = field("Label", { value: glyph.label ?? glyph.guess, required: true, class: "big" });
  const shareOf = (event) => event.offsetX / event.currentTarget.clientWidth;
  const knife = h("div", { class: "knife" }, h("img", { src: glyph.picture, alt: describe(glyph) }));
  if (frame) {
    knife.addEventListener("pointermove", (event) => knife.style.setProperty("--at", shareOf(event)));
    knife.addEventListener("click", (event) => split(shareOf(event)));
  }

  fill(dialog,
    h("div", { role: "alert" }),
    frame && inContext(glyph),
    h("div", { class: "row apart" },
      h("figure", {}, knife, frame && h("figcaption", {}, "Click where it should be cut")),
      form(() => finish("name", { glyphs: [id], label: label.value }), { class: "stack" },
        h("span", { class: "quiet" }, describe(glyph)),
        h("div", { class: "row" }, label, h("button", { class: "primary" }, "Save")))),
    h("div", { class: "row" },
      button("Split", () => split(null), { disabled: !frame }),
      button("Merge left", merge(left), { disabled: !left }),
      button("Merge right", merge(right), { disabled: !right }),
      button("Not a glyph", () => finish("discard", { glyphs: [id] })),
      button("Close", () => dialog.close(), { class: "last" })));
  label.focus();
  label.select();
}
