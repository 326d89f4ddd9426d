// Teach: name groups of glyphs or type lines, and retrain.

import { button, h } from "../dom.js";
import { addPages, chooser, dropZone } from "../parts/files.js";
import { groupList } from "../parts/group-list.js";
import { modelPanel } from "../parts/model-panel.js";
import { pageEditor, showNextNewPage } from "../parts/page-editor.js";
import { currentJob, edit, project } from "../project.js";

let way = "Groups";

export function teachView() {
  const panel = modelPanel(), ways = { Groups: groupList(), Lines: pageEditor() };
  const dropped = (files) => (showNextNewPage(), addPages(files));
  const switches = Object.keys(ways).map((name) => button(name, () => ((way = name), update())));
  ways.Lines.picker.append(button("Box afresh", () => edit("read", { pages: [ways.Lines.pageId()] }),
    { title: "Find this page's glyphs without a model. Your labels stay." }));
  const tools = h("div", { class: "row" }, h("div", { class: "switch" }, switches), ways.Lines.picker,
    chooser("Add pages", dropped));
  const zone = dropZone("Drop pages in any script",
    "Their glyphs come back grouped by shape. Name each group once, press F2, and you have a reader.", dropped);
  const node = h("div", { class: "with-panel" },
    h("div", { class: "stack" }, h("h1", {}, "Teach"), tools, zone, ways.Groups.node, ways.Lines.node), panel.node);

  function update() {
    const isEmpty = !project.pages.length && !project.waiting && !currentJob();
    tools.hidden = isEmpty;
    zone.hidden = !isEmpty;
    for (const each of switches) each.ariaPressed = each.textContent === way;
    ways.Groups.node.hidden = isEmpty || way !== "Groups";
    ways.Lines.node.hidden = ways.Lines.picker.hidden = !project.pages.length || way !== "Lines";
    ways[way].update();
    panel.update();
  }

  return { node, update, dropped };
}
