// All that carries one label, for checking: take the label off the strays, or rename the class.

import { get } from "../api.js";
import { button, count, field, fill, form, h } from "../dom.js";
import { edit } from "../project.js";
import { tiles } from "./tiles.js";

export async function editClass({ label, count: total }) {
  const dialog = h("dialog", { class: "wide", "aria-label": `Glyphs named ${label}`, onclose: () => dialog.remove() });
  const finish = (path, body) => edit(path, body).then(() => dialog.close());

  async function show(start) {
    const { glyphs, step } = await get("samples", { label, start });
    const name = field("New name", { class: "big", value: label, required: true });
    const unname = button("Take the label off", () => finish("unname", { glyphs: shown.strays() }),
      { class: "primary", disabled: true });
    const shown = tiles(glyphs, () => (unname.disabled = !shown.strays().length));
    fill(dialog,
      h("div", { role: "alert" }),
      form(() => finish("rename", { label, new: name.value }), { class: "row" },
        name, h("button", {}, "Rename"),
        h("span", { class: "quiet last" }, `${count(total, "glyph")}. Click those that do not belong.`)),
      shown.node,
      h("div", { class: "row" }, unname,
        start + step < total && button("More", () => show(start + step)),
        button("Close", () => dialog.close(), { class: "last" })));
  }

  await show(0);
  document.body.append(dialog);
  dialog.showModal();
}
