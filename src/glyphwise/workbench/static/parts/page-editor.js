// Pick a page of the project, and correct it on the image or line by line.

import { get } from "../api.js";
import { button, h, setOptions } from "../dom.js";
import { edit, pageTitle, project } from "../project.js";
import { lineList } from "./line-list.js";
import { pageOverlay } from "./page-overlay.js";

// The place is kept from one view to the next.
let chosen, awaited;

export const showNextNewPage = () => (awaited = project.pages.at(-1)?.id ?? 0);

export function pageEditor(onShown = () => {}) {
  const overlay = pageOverlay(), lines = lineList(overlay.highlight);
  const select = h("select", { "aria-label": "Page", onchange: () => go(0) });
  const back = button("‹", () => go(-1), { "aria-label": "Previous page" });
  const forth = button("›", () => go(1), { "aria-label": "Next page" });
  let latest = 0;

  function go(step) {
    chosen = project.pages[select.selectedIndex + step].id;
    update();
  }

  function remove() {
    const title = select.selectedOptions[0].text;
    if (confirm(`Remove ${title} and its labels from the project? This cannot be undone.`))
      edit(`pages/${chosen}/remove`);
  }

  async function update() {
    const turn = ++latest, fresh = project.pages.find(({ id }) => id > awaited);
    if (fresh) [chosen, awaited] = [fresh.id, undefined];
    if (!project.pages.length) return;
    setOptions(select, project.pages.map((page) => [`${page.id}`, pageTitle(page)]), `${chosen}`);
    chosen = Number(select.value);
    back.disabled = select.selectedIndex === 0;
    forth.disabled = select.selectedIndex === project.pages.length - 1;
    const page = await get(`pages/${chosen}`);
    if (turn !== latest) return;
    overlay.update(page);
    lines.update(page);
    onShown(page);
  }

  return {
    picker: h("div", { class: "row tight" }, back, select, forth, button("Remove", remove)),
    node: h("div", { class: "editor" }, overlay.node, lines.node),
    pageId: () => chosen,
    update,
  };
}
