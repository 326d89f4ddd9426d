// Draw: try a model on the pad, or add what is drawn as a sample.

import { upload } from "../api.js";
import { button, field, fill, form, h, ranking, setOptions } from "../dom.js";
import { tell } from "../notices.js";
import { modelPanel } from "../parts/model-panel.js";
import { pad } from "../parts/pad.js";
import { project, refresh } from "../project.js";

let picked;

export function drawView() {
  const panel = modelPanel(), surface = pad(tryModel);
  const model = h("select", { onchange: () => ((picked = model.value), tryModel()) });
  const result = h("div", { class: "card row apart result", role: "status" });
  const label = field("Label of the drawing", { class: "big", placeholder: "label", required: true });
  const add = h("button", { class: "primary" }, "Add as a sample");
  const node = h("div", { class: "with-panel" },
    h("div", { class: "stack" }, h("h1", {}, "Draw"),
      h("div", { class: "row" }, h("label", {}, "Model", model),
        button("Remove last stroke", surface.dropStroke, { class: "last" }), button("Clear", surface.clear)),
      surface.node, form(addSample, { class: "row" }, label, add), result),
    panel.node);
  let latest = 0;

  async function tryModel() {
    const turn = ++latest;
    add.disabled = surface.isBlank();
    if (surface.isBlank()) return fill(result, h("p", { class: "quiet" }, "Draw a glyph, or a few side by side."));
    const { text, doubtful, choices } = await upload("try", await surface.png(), { model: model.value });
    if (turn !== latest) return;
    fill(result,
      h("div", {}, h("bdi", { class: "figure", id: "reading" }, text || "?"),
        h("p", { class: doubtful ? "attention" : "quiet" }, doubtful || !text ? "doubtful" : "sure")),
      choices.length > 0 && ranking(choices.filter(({ share }, place) => !place || share >= 0.005)));
  }

  async function addSample() {
    await upload("sample", await surface.png(), { label: label.value });
    tell(`Added a sample of ${label.value}`);
    surface.clear();
    await refresh();
  }

  function update() {
    setOptions(model, project.models.map(({ key, title }) => [key, title]), picked ?? project.models[0].key);
    panel.update();
    tryModel();
  }

  return { node, update };
}
