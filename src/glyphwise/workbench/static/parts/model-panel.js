// The project's model: how good it is, how that has moved, and the labels that it learns from.

import { download } from "../api.js";
import { button, count, fill, h, percent, reconcile, setOptions, svg } from "../dom.js";
import { edit, project, retrain } from "../project.js";
import { editClass } from "./class-dialog.js";

const has = (wanted) => project.models.some(({ key }) => key === wanted);

export function modelPanel() {
  const standing = h("div", { class: "stack tight", id: "estimate" }), tally = h("p", { class: "quiet" });
  const train = button(["Retrain ", h("kbd", {}, "F2")], retrain, { class: "primary" });
  const save = button("Download model", () => download("models/project"));
  const base = h("select", { onchange: () => edit("base", { base: base.value }) });
  const classes = h("div", { class: "classes" }), lines = lineReaderCard();
  const node = h("aside", { class: "stack" },
    h("section", { class: "card stack" }, h("h2", {}, "Model"), standing,
      train, save,
      h("label", { class: "quiet" }, "Start from", base)),
    h("section", { class: "card stack" }, h("h2", {}, "Alphabet"), tally, classes), lines.node);

  function update() {
    const others = project.models.filter(({ key }) => !key.startsWith("project"));
    fill(standing, estimate());
    train.disabled = !project.labelled;
    train.classList.toggle("primary", project.kind === "glyphs");
    save.disabled = !has("project");
    setOptions(base, [["automatic", "automatic"], ["nothing", "nothing"],
      ...others.map(({ key, title }) => [key, title])], project.base);
    tally.textContent = `${count(project.labelled, "glyph")} named, ${project.waiting.toLocaleString("en")} not yet`;
    reconcile(classes, project.classes, ({ label }) => label, chip);
    lines.update();
  }

  return { node, update };
}

function lineReaderCard() {
  const standing = h("p", { class: "quiet" }), minutes = h("select");
  const train = button("Train a line reader", () => edit("train-lines", { minutes: Number(minutes.value) || null }));
  const save = button("Download line reader", () => download("models/project-lines"));
  const node = h("section", { class: "card stack" }, h("h2", {}, "Joined-up writing"), standing, train, save,
    h("label", { class: "quiet" }, "Train for", minutes));
  setOptions(minutes, [["", "automatic"], ...[1, 3, 10, 30].map((each) => [`${each}`, count(each, "minute")])]);

  function update() {
    const isMain = project.kind === "lines";
    node.hidden = !isMain && !project.transcripts && !has("project-lines");
    node.style.order = isMain ? -1 : 0;
    train.classList.toggle("primary", isMain);
    save.hidden = !has("project-lines");
    standing.textContent = has("project-lines")
      ? `${project.line_estimate || "No estimate yet: too few lines to hold any out"}.`
      : (project.transcripts ? `${count(project.transcripts, "typed line")} did not fit the boxes. ` : "") +
        "A line reader learns from whole lines, in minutes. It needs a few hundred.";
  }

  return { node, update };
}

function chip() {
  const node = h("button", { type: "button" });
  node.update = (item) => {
    node.onclick = () => editClass(item);
    fill(node, h("bdi", {}, item.label), h("small", {}, `${item.count}`));
  };
  return node;
}

function estimate() {
  const { trainings, sure, guessed, untrained } = project, last = trainings.at(-1);
  const quiet = (text) => h("p", { class: "quiet" }, text);
  if (!last) return quiet("Name a few glyphs, then train. It takes seconds.");
  const scores = trainings.map(({ accuracy }) => accuracy).filter((each) => each !== null);
  const move = 100 * (scores.at(-1) - scores.at(-2));
  return [
    ...(last.accuracy === null ? [quiet("No estimate yet: no glyph has two samples.")] : [
      h("div", { class: "row tight" }, h("strong", { class: "figure" }, percent(last.accuracy, 1)),
        scores.length > 1 && h("span", { class: "quiet" }, `${move < 0 ? "−" : "+"}${Math.abs(move).toFixed(1)}`),
        scores.length > 1 && trend(scores)),
      quiet(`right on named glyphs that were held out (${percent(last.low)} to ${percent(last.high)}). ` +
        "It is rough until many groups have names."),
    ]),
    guessed > 0 && h("p", {}, guessed === sure ? "Nothing is doubtful."
      : [`Sure of ${Math.floor((100 * sure) / guessed)}% of the rest: `,
        h("a", { href: "#review" }, `check ${(guessed - sure).toLocaleString("en")}`)]),
    last.base && quiet(`Builds on ${project.models.find(({ key }) => key === last.base)?.title}.`),
    untrained && h("p", { class: "attention" }, "There are edits that it has not learnt."),
  ];
}

function trend(scores) {
  const low = Math.min(...scores, 0.9);
  const points = scores.map((score, place) => [2 + (76 * place) / (scores.length - 1), 2 + (24 * (1 - score)) / (1 - low)]);
  return svg("svg", { class: "trend last", viewBox: "0 0 80 28", "aria-hidden": "true" },
    svg("polyline", { points: points.join(" ") }));
}
