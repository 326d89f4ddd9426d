// Draw a page, or a part of it, upright and with the boxes of its glyphs.

import { percent, svg } from "../dom.js";

export function upright({ width, height, rotation }, [x0, y0, x1, y1]) {
  return {
    0: [x0, y0, x1, y1],
    90: [height - y1, x0, height - y0, x1],
    180: [width - x1, height - y1, width - x0, height - y0],
    270: [y0, width - x1, y1, width - x0],
  }[rotation];
}

// The reverse of `upright`.
export function onPage({ width, height, rotation }, box) {
  const turned = rotation % 180 ? { width: height, height: width } : { width, height };
  return upright({ ...turned, rotation: (360 - rotation) % 360 }, box);
}

export function picture(page, [x0, y0, x1, y1], attributes, ...marks) {
  const { id, width, height, rotation } = page;
  const shift = { 0: [0, 0], 90: [height, 0], 180: [width, height], 270: [0, width] }[rotation];
  const transform = `translate(${shift}) rotate(${rotation})`;
  return svg("svg", { viewBox: [x0, y0, x1 - x0, y1 - y0].join(" "), ...attributes },
    svg("image", { href: `api/pages/${id}/image`, width, height, transform, preserveAspectRatio: "none" }),
    ...marks);
}

export function outline(page, box, attributes = {}) {
  const [x, y, x1, y1] = upright(page, box), pad = 0.06 * (y1 - y) + 1;
  return svg("rect", {
    x: x - pad, y: y - pad, width: x1 - x + 2 * pad, height: y1 - y + 2 * pad, ...attributes,
  });
}

export function standing({ label, confidence, doubtful }) {
  if (label) return "named";
  if (confidence === null) return "unnamed";
  return doubtful ? "doubtful" : "sure";
}

export function describe({ label, guess, confidence }) {
  if (label) return `${label}, your label`;
  return guess ? `${guess}, ${percent(confidence)} sure` : "no label yet";
}

// The glyph among its neighbours, which often tell what it is.
export function inContext({ frame, box }) {
  const [x0, y0, x1, y1] = upright(frame, box), x = (x0 + x1) / 2, y = (y0 + y1) / 2;
  const reach = Math.max(y1 - y0, (x1 - x0) / 3, Math.max(frame.width, frame.height) / 60);
  return picture(frame, [x - 4.5 * reach, y - 1.3 * reach, x + 4.5 * reach, y + 1.3 * reach],
    { class: "context", role: "img", "aria-label": `The glyph on ${frame.name}` },
    svg("g", { class: "glyph chosen" }, outline(frame, box)));
}
