// A surface to draw on with a mouse, finger or pen.

import { h } from "../dom.js";

const WIDTH = 900, HEIGHT = 360, PEN = 11;

export function pad(onStroke) {
  const node = h("canvas", { width: WIDTH, height: HEIGHT, class: "pad", role: "img", "aria-label": "Drawing pad" });
  const paper = node.getContext("2d"), strokes = [];
  let stroke = null;

  function paint() {
    Object.assign(paper, { fillStyle: "#fff", lineWidth: PEN, lineCap: "round", lineJoin: "round" });
    paper.fillRect(0, 0, WIDTH, HEIGHT);
    for (const points of strokes) {
      paper.beginPath();
      paper.moveTo(points[0][0] - 0.01, points[0][1]); // So that a tap leaves a dot.
      for (const point of points) paper.lineTo(...point);
      paper.stroke();
    }
  }

  function extend(event) {
    if (!stroke) return;
    const scale = WIDTH / node.clientWidth;
    stroke.push([event.offsetX * scale, event.offsetY * scale]);
    paint();
  }

  function keep(number) {
    strokes.length = Math.max(number, 0);
    stroke = null;
    paint();
    onStroke();
  }

  node.addEventListener("pointerdown", (event) => {
    node.setPointerCapture(event.pointerId);
    strokes.push((stroke = []));
    extend(event);
  });
  node.addEventListener("pointermove", extend);
  node.addEventListener("lostpointercapture", () => keep(strokes.length));
  paint();

  return {
    node,
    isBlank: () => !strokes.length,
    clear: () => keep(0),
    dropStroke: () => keep(strokes.length - 1),
    png: () => new Promise((resolve) => node.toBlob(resolve)),
  };
}
