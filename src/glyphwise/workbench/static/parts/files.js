// Take files, dropped or chosen, and send pages to the project.

import { upload } from "../api.js";
import { button, h } from "../dom.js";
import { complain, tell } from "../notices.js";
import { refresh } from "../project.js";

export function chooser(text, dropped, attributes = {}) {
  const input = h("input", { type: "file", multiple: true, hidden: true });
  input.addEventListener("change", () => {
    const files = [...input.files];
    input.value = "";
    dropped(files);
  });
  return h("span", {}, button(text, () => input.click(), attributes), input);
}

export const dropZone = (title, hint, dropped, text = "Choose files") =>
  Object.assign(
    h("div", { class: "drop" }, h("h2", {}, title), h("p", {}, hint),
      chooser(text, dropped, { class: "primary" })),
    { dropped },
  );

// One bad file does not stop the others.
export async function addPages(files, query) {
  for (const file of files) {
    tell(`Sending ${file.name}`);
    await upload("pages", file, query).catch((error) => complain(error.message));
  }
  tell("");
  await refresh();
}
