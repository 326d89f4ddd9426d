// The groups that wait for a name. Enter names one and moves on to the next.

import { get } from "../api.js";
import { button, count, empty, field, fill, form, h, reconcile } from "../dom.js";
import { currentJob, edit, project } from "../project.js";
import { tiles } from "./tiles.js";

export function groupList() {
  const list = h("div", { class: "stack" }), foot = h("div", { class: "row" }), none = h("div");
  const hint = h("p", { class: "quiet" },
    "Click the strays to pull them out, type the glyph or a name for it, and press Enter. ",
    "Double-click a glyph to see it on its page, split it or merge it.");
  const node = h("div", { class: "stack" }, hint, list, none, foot);
  let after = null, latest = 0, isFirst = true;

  function goTo(shape) {
    after = shape;
    isFirst = true;
    update();
  }

  async function update() {
    const turn = ++latest;
    const { groups, ungrouped } = await get("groups", { after });
    if (turn !== latest) return;
    if (!groups.length && after !== null) return goTo(null);
    // Glyphs, not numbers, tell that a group is the same one.
    const keyOf = (group) => group.glyphs.map(({ id }) => id).sort().join();
    reconcile(list, groups, keyOf, (group) => groupCard(group, () => latest++));
    hint.hidden = !groups.length;
    fill(none, !groups.length && (currentJob() || ungrouped
      ? empty(currentJob() ? `${currentJob().title}…` : "These glyphs are not grouped yet")
      : empty("No glyph waits for a name", h("p", {}, "Retrain, and download the model or read more pages with it."))));
    fill(foot,
      after !== null && button("First groups", () => goTo(null)),
      groups.length > 0 && button("Skip these", () => goTo(groups.at(-1).shape)),
      project.waiting > 0 && button("Group afresh", () => ((after = null), edit("regroup"))),
      ungrouped > 0 && h("span", { class: "quiet" }, `${count(ungrouped, "glyph")} in no group yet`));
    if (groups.length && (isFirst || document.activeElement === document.body))
      list.querySelector("input").focus({ preventScroll: !isFirst });
    isFirst &&= !groups.length;
  }

  return { node, update };
}

function groupCard(group, dropStaleListing) {
  const name = field("Name of this group", { class: "big", placeholder: "name" });
  const submit = h("button", { class: "primary" });
  const glyphs = tiles(group.glyphs, () => {
    showCount();
    if (!glyphs.node.querySelector(":focus-visible")) name.focus();
  });
  const node = form(() => send("name", { label: name.value }), { class: "card group" }, glyphs.node,
    h("div", { class: "row" }, name, submit, button("Not glyphs", () => send("discard"), { class: "last plain" })));

  function showCount() {
    submit.textContent = `Name ${count(glyphs.members().length, "glyph")}`;
    submit.disabled = !glyphs.members().length;
  }

  function moveTo(card) {
    card?.querySelector("input").focus();
    card?.scrollIntoView({ block: "nearest" });
  }

  // The card goes at once, so that the next keys land in the next one.
  function send(path, more = {}) {
    if (path === "name" && !name.value.trim()) return moveTo(node.nextSibling);
    moveTo(node.nextSibling ?? node.previousSibling);
    node.remove();
    dropStaleListing();
    edit(path, { glyphs: glyphs.members(), strays: glyphs.strays(), ...more });
  }

  name.addEventListener("focus", () => name.value === name.defaultValue && name.select());
  name.addEventListener("keydown", (event) => {
    if (!event.isComposing) moveTo({ ArrowDown: node.nextSibling, ArrowUp: node.previousSibling }[event.key]);
  });
  node.update = ({ suggestion }) => {
    // A suggestion must not turn up under the fingers of someone who has begun to type.
    if (name.value !== name.defaultValue || name.defaultValue === suggestion) return;
    name.value = name.defaultValue = suggestion;
    if (document.activeElement === name) name.select();
  };
  showCount();
  return node;
}
