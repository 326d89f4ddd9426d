// Say what happened. Good news fades; a fault stays until it is dismissed.

import { button, h } from "./dom.js";

const notice = document.getElementById("notice");
const faults = document.getElementById("faults");
let fading;

export function tell(message, { fades = true } = {}) {
  notice.textContent = message;
  clearTimeout(fading);
  if (fades) fading = setTimeout(() => (notice.textContent = ""), 5000);
}

export function complain(message) {
  const place = document.querySelector("dialog[open] [role=alert]") ?? faults;
  for (const old of [...place.children]) if (old.firstChild.textContent === message) old.remove();
  const row = h("p", { class: "fault" }, h("span", {}, message), button("Dismiss", () => row.remove()));
  place.append(row);
}

export const forgetFaults = () => faults.replaceChildren();

// So no handler needs its own catch, and no failure is silent.
addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  complain(event.reason.message);
});
