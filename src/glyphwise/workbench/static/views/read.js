// Read: drop pages, pick a model, correct the text, download it.

import { download, upload } from "../api.js";
import { button, empty, h, setOptions } from "../dom.js";
import { tell } from "../notices.js";
import { addPages, chooser, dropZone } from "../parts/files.js";
import { pageEditor, showNextNewPage } from "../parts/page-editor.js";
import { currentJob, edit, project, refresh } from "../project.js";

const FORMAT_NAMES = {
  text: "Text", json: "JSON", csv: "CSV", xlsx: "Excel", hocr: "hOCR", alto: "ALTO", page: "PAGE", pdf: "Searchable PDF",
};
let picked;

export function readView() {
  const readBy = h("span", { class: "quiet" });
  const editor = pageEditor((page) => {
    const reader = project.models.find(({ key }) => key === page.reader);
    readBy.textContent = reader ? `Read with ${reader.title}` : "Not read yet";
  });
  const read = (pages) => pages.length && edit("read", { pages, model: model.value });
  const readShown = () => read(project.pages.length ? [editor.pageId()] : []);
  const model = h("select", { onchange: () => ((picked = model.value), readShown()) });
  const format = h("select", { "aria-label": "Format", onchange: update });
  const all = button("All pages", () => download("export", { format: format.value }));
  const actions = h("span", { class: "row tight" },
    button("Read page", readShown), button("Read all", () => read(project.pages.map(({ id }) => id))), readBy);
  const tools = h("div", { class: "row" }, editor.picker, chooser("Add files", dropped),
    h("div", { class: "row tight last" }, format,
      button("Download", () => download("export", { format: format.value, page: editor.pageId() }), { class: "primary" }),
      all));
  const zone = dropZone("Drop images or PDFs here",
    "They are read with the model above, and stay on this machine. " +
    "For another script, drop a .gw model of your own, or make one under Teach.", dropped);
  const waiting = empty("Reading…", h("p", {}, "The first page appears here as soon as it is read."));
  const node = h("div", { class: "stack" }, h("h1", {}, "Read"),
    h("div", { class: "row" }, h("label", {}, "Model", model), actions), tools, zone, waiting, editor.node);

  async function dropped(files) {
    const isModel = (file) => file.name.toLowerCase().endsWith(".gw");
    for (const file of files.filter(isModel)) {
      picked = await upload("model", file);
      await refresh();
      tell(`Added the model ${file.name}`);
    }
    if (files.every(isModel)) return;
    showNextNewPage();
    await addPages(files.filter((file) => !isModel(file)), { model: picked ?? model.value });
  }

  function update() {
    const isEmpty = !project.pages.length;
    setOptions(model, project.models.map(({ key, title }) => [key, title]), picked ?? project.models[0].key);
    setOptions(format, Object.keys(project.formats).map((key) => [key, FORMAT_NAMES[key] ?? key]));
    all.disabled = project.formats[format.value] !== "batch";
    zone.hidden = !isEmpty || Boolean(currentJob());
    waiting.hidden = !isEmpty || !currentJob();
    actions.hidden = tools.hidden = editor.node.hidden = isEmpty;
    editor.update();
  }

  return { node, update, dropped };
}
