// Review: the model's guesses, the most doubtful first, all from the keyboard.

import { get } from "../api.js";
import { button, count, empty, field, fill, form, h, percent } from "../dom.js";
import { editGlyph } from "../parts/glyph-dialog.js";
import { modelPanel } from "../parts/model-panel.js";
import { inContext } from "../parts/picture.js";
import { edit, project } from "../project.js";

const KEYS = {
  Enter: "accept, or save what you typed", "↓ ↑": "skip, go back", Delete: "not a glyph",
  F4: "split or merge", "Ctrl Z": "undo",
};

export function reviewView() {
  const panel = modelPanel(), context = h("div"), subject = h("div", { class: "row" });
  const upcoming = h("div", { class: "tiles" }), left = h("p", { class: "quiet" }), none = h("div");
  const answer = field("Label", { class: "big", onkeydown: onKey });
  const card = form(accept, { class: "card stack review" }, context,
    h("div", { class: "row" }, subject, h("div", { class: "row last" }, answer, h("button", { class: "primary" }, "Save"))),
    h("div", { class: "row" }, button("Skip", () => move(1)), button("Not a glyph", discard),
      button("Split or merge", () => editGlyph(queue[0].id))),
    h("p", { class: "row quiet" }, Object.entries(KEYS).map(([key, text]) => h("span", {}, h("kbd", {}, key), ` ${text}`))));
  const later = h("section", { class: "card stack" }, h("h2", {}, "Next"), upcoming);
  const node = h("div", { class: "with-panel" },
    h("div", { class: "stack" }, h("h1", {}, "Review"), left, card, later, none), panel.node);
  let queue = [], skipped = 0, latest = 0, shown, recalled;

  // The next glyph comes up at once, so that no key is lost while the last is being saved.
  function settle(path, body) {
    if (!queue.length) return;
    latest++;
    recalled = undefined;
    edit(path, { glyphs: [queue.shift().id], ...body });
    show();
  }

  function accept() {
    const label = answer.value.trim() || queue[0]?.guess;
    if (label) settle("name", { label });
  }

  function discard() {
    settle("discard");
  }

  function move(step) {
    if (step > 0 && queue.length < 2) return;
    skipped = Math.max(skipped + step, 0);
    recalled = undefined;
    if (step > 0) (queue.shift(), show());
    load();
  }

  function onKey(event) {
    const action = {
      ArrowDown: () => move(1), ArrowUp: () => move(-1), F4: () => editGlyph(queue[0].id),
      Delete: !answer.value && discard,
    }[event.key];
    if (!action || event.isComposing) return;
    event.preventDefault();
    action();
  }

  async function load() {
    const turn = ++latest;
    // The glyph that is being looked at stays while a job reorders the others.
    const held = recalled ?? (answer.value ? shown : undefined);
    const [{ glyphs }, first] = await Promise.all([
      get("doubts", { start: skipped }), held && get(`glyphs/${held}`).catch(() => null),
    ]);
    if (turn !== latest) return;
    if (!glyphs.length && skipped) return (skipped = 0), load();
    queue = first && !first.label ? [first, ...glyphs.filter(({ id }) => id !== held)] : glyphs;
    show();
  }

  function show() {
    const [glyph, ...rest] = queue, doubtful = project.guessed - project.sure;
    card.hidden = left.hidden = !glyph;
    later.hidden = !rest.length;
    left.textContent = doubtful ? `${count(doubtful, "doubtful glyph")} left.` : "Nothing doubtful is left. These are the least sure.";
    fill(upcoming, rest.map((each) => h("span", { class: "tile" }, h("img", { src: each.picture, alt: each.guess ?? "unread" }))));
    fill(none, !glyph && empty("Nothing to review",
      h("p", {}, "Guesses come here once a page is read or a model is trained, the most doubtful first.")));
    if (!glyph) return void (shown = undefined);
    answer.placeholder = glyph.guess ?? "";
    fill(subject, h("span", { class: "tile large" }, h("img", { src: glyph.picture, alt: "The glyph to label" })),
      h("div", { id: "guess", "data-id": glyph.id }, h("bdi", { class: "figure" }, glyph.guess ?? "?"),
        h("p", { class: glyph.doubtful ? "attention" : "quiet" }, glyph.guess ? `${percent(glyph.confidence)} sure` : "no guess")));
    answer.ariaDescription = subject.textContent;
    if (shown === glyph.id) return;
    shown = glyph.id;
    answer.value = "";
    if (!document.querySelector("dialog[open]")) answer.focus();
    context.firstChild?.replaceChildren();
    get(`glyphs/${glyph.id}`).then((found) => shown === found.id && fill(context, inContext(found)), () => {});
  }

  return {
    node,
    update: () => (panel.update(), load()),
    undone: (glyphs) => ((recalled = glyphs.at(-1)), load()),
  };
}
