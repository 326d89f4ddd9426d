// Let a mouse or pen drag a box on an SVG picture. A finger scrolls instead.

import { svg } from "../dom.js";

const SHORTEST_DRAG = 6;

export function onDraggedBox(picture, done) {
  const band = svg("rect", { class: "dragged" });
  const place = ({ x, y }) => new DOMPoint(x, y).matrixTransform(picture.getScreenCTM().inverse());
  let start, box;

  picture.addEventListener("pointerdown", (event) => {
    start = event.button === 0 && event.pointerType !== "touch" ? { event, at: place(event) } : null;
  });
  picture.addEventListener("pointermove", (event) => {
    if (!start || !event.buttons) return;
    if (!box && Math.hypot(event.x - start.event.x, event.y - start.event.y) < SHORTEST_DRAG) return;
    // Once captured, the release is no click on the glyph beneath.
    if (!box) picture.setPointerCapture(event.pointerId);
    const from = start.at, to = place(event), x = Math.min(from.x, to.x), y = Math.min(from.y, to.y);
    const width = Math.abs(from.x - to.x), height = Math.abs(from.y - to.y);
    for (const [name, value] of Object.entries({ x, y, width, height })) band.setAttribute(name, value);
    picture.append(band);
    box = [x, y, x + width, y + height];
  });
  picture.addEventListener("pointerup", () => {
    band.remove();
    if (box) done(box);
    start = box = null;
  });
}
