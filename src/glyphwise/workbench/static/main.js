// The frame around the views: navigation, the running job, and the keys that work everywhere.

import { forgetFaults, tell } from "./notices.js";
import { changes, currentJob, edit, project, refresh, retrain, undo } from "./project.js";
import { drawView } from "./views/draw.js";
import { readView } from "./views/read.js";
import { reviewView } from "./views/review.js";
import { teachView } from "./views/teach.js";
import { writersView } from "./views/writers.js";

// A view gives its `node` and `update()`, and may give `undone(glyphs)` and `dropped(files)`.
const VIEWS = { read: readView, teach: teachView, review: reviewView, draw: drawView, writers: writersView };
const byId = (id) => document.getElementById(id);
let view;

function route() {
  const name = Object.keys(VIEWS).find((each) => location.hash === `#${each}`) ?? "read";
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
    if (link.ariaCurrent) document.title = `${link.textContent} · ${project.name} · glyphwise`;
  }
  forgetFaults();
  view = VIEWS[name]();
  document.querySelector("main").replaceChildren(view.node);
  view.update();
}

changes.addEventListener("change", () => {
  byId("project").textContent = project.name;
  byId("undo").disabled = !project.undo;
  byId("undo").title = project.undo ? `Undo ${project.undo}` : "";
  view?.update();
});

changes.addEventListener("undone", (event) => view.undone?.(event.detail));

changes.addEventListener("jobs", () => {
  const job = currentJob(), bar = byId("job").querySelector("progress");
  byId("job").hidden = !job;
  if (job && byId("job-title").textContent !== job.title) byId("job-title").textContent = job.title;
  if (job?.share) bar.value = job.share;
  else bar.removeAttribute("value");
});

byId("undo").addEventListener("click", undo);
byId("cancel").addEventListener("click", () => edit("cancel").then(() => tell("Cancelled")));

addEventListener("keydown", (event) => {
  const { target } = event, command = event.ctrlKey || event.metaKey;
  const isField = target.matches("input[type=text]");
  // A field that holds unsaved typing has its own undo. Other layouts have another letter on Z.
  const isZ = event.key === "z" || (event.code === "KeyZ" && !/^[a-z]$/i.test(event.key));
  if (command && isZ && !event.shiftKey && !(isField && target.value !== target.defaultValue)) {
    event.preventDefault();
    undo();
  } else if (event.key === "F2" && !event.repeat) {
    event.preventDefault();
    retrain();
  }
});

// Else a file that is dropped would replace the page.
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  const files = [...event.dataTransfer.files];
  (event.target.closest?.(".drop")?.dropped ?? view.dropped)?.(files);
});

refresh().then(() => {
  route();
  addEventListener("hashchange", route);
});
