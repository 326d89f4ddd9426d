// Writers: mark pages with who wrote them, enrol those writers, and identify an unknown page.

import { download, upload } from "../api.js";
import { button, count, field, fill, h, ranking, reconcile } from "../dom.js";
import { addPages, dropZone } from "../parts/files.js";
import { edit, pageTitle, project } from "../project.js";

const VERDICTS = { "unknown writer": "None of these", "too little writing": "Too little writing to tell" };

export function writersView() {
  const name = field("Writer's name", { placeholder: "Writer's name", required: true });
  const known = dropZone("Pages by a known hand", "Give the name, then drop that writer's pages.",
    (files) => name.reportValidity() && addPages(files, { writer: name.value }), "Choose pages");
  known.lastChild.before(name);
  const rows = h("tbody"), tally = h("span", { class: "quiet" });
  const table = h("table", {}, h("thead", {}, h("tr", {}, h("th", {}, "Page"), h("th", {}, "Writer"))), rows);
  const enrol = button("Enrol", () => edit("enrol"), { class: "primary" });
  const save = button("Download model", () => download("models/project-writers"));
  const unknown = dropZone("A page by an unknown hand", "It is compared with the enrolled writers, and is not kept.",
    identify, "Choose a page");
  const results = h("div", { class: "stack", role: "status" });
  const node = h("div", { class: "halves" }, h("h1", {}, "Writers"),
    h("div", { class: "stack" }, known,
      h("section", { class: "card stack" }, h("div", { class: "row" }, enrol, save, tally), table)),
    h("div", { class: "stack" }, unknown, results));

  async function identify(files) {
    fill(results);
    for (const file of files) {
      const card = h("section", { class: "card stack" }, h("h2", {}, `Comparing ${file.name}…`));
      results.append(card);
      const { writer, verdict, unknown: share, candidates } = await upload("identify", file).catch((error) => {
        card.remove();
        throw error;
      });
      const shares = [...candidates.map((each) => ({ name: each.writer, share: each.probability })), { name: "none of these", share }];
      fill(card, h("h2", {}, file.name), h("bdi", { class: "figure" }, writer ?? VERDICTS[verdict]),
        candidates.length > 0 && ranking(shares));
    }
  }

  function update() {
    const marked = project.pages.filter(({ writer }) => writer), writers = new Set(marked.map(({ writer }) => writer));
    tally.textContent = writers.size < 2 ? "Enrolling takes two writers or more."
      : `${count(writers.size, "writer")}, ${count(marked.length, "page")}, ${project.enrolled ? "enrolled" : "to enrol"}`;
    enrol.disabled = writers.size < 2 || project.enrolled;
    save.disabled = unknown.querySelector("button").disabled = !project.enrolled;
    table.hidden = !project.pages.length;
    reconcile(rows, project.pages, ({ id }) => id, pageRow);
  }

  return { node, update };
}

function pageRow(page) {
  const writer = field(`Writer of ${pageTitle(page)}`, {
    placeholder: "not known", onchange: () => edit(`pages/${page.id}/writer`, { writer: writer.value }),
  });
  const node = h("tr", {}, h("td", { dir: "auto" }, pageTitle(page)), h("td", {}, writer));
  node.update = (now) => document.activeElement !== writer && (writer.value = now.writer ?? "");
  return node;
}
