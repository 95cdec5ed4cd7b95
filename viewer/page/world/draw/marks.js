// What is drawn on request: the route field, routes and paths, and rings round points.
import { pathOf } from './pen.js';

/** @typedef {import('./pen.js').Pen} Pen */
/** @typedef {import('../layout.js').Layout} Layout */

/** @param {Pen} pen @param {Layout} layout @param {Map<number, Field>} fields By floor. */
export function drawFields(pen, layout, fields) {
  for (const [floor, { cell, arrows }] of fields) {
    const tile = layout.byFloor[floor];
    if (!tile) continue;
    const half = Math.min(0.3 * cell, 9 / pen.camera.scale);
    const lines = arrows.flatMap(([x, y, dx, dy]) => {
      /** @type {(along: number, across: number) => Point} */
      const at = (along, across) => [x + half * (along * dx - across * dy), y + half * (along * dy + across * dx)];
      return [[at(-1, 0), at(1, 0)], [at(0.3, 0.5), at(1, 0), at(0.3, -0.5)]];
    });
    pen.stroke(pathOf(lines, tile.dx, tile.dy), 'zone', 0.7);
  }
}

/** @param {Pen} pen @param {Layout} layout @param {Spot[]} spots @param {string} hue @param {number[]} dashes */
export function drawWay(pen, layout, spots, hue, dashes = []) {
  const path = new Path2D();
  spots.forEach((spot, index) => {
    const point = layout.place(spot);
    if (!point) return;
    if (index > 0 && spots[index - 1][0] === spot[0]) path.lineTo(...point);
    else path.moveTo(...point);
  });
  pen.stroke(path, 'floor', 5);
  pen.stroke(path, hue, 2.2, dashes);
}

/** @param {Pen} pen @param {Layout} layout @param {Spot} spot @param {number} pixels @param {string} hue */
export function drawRing(pen, layout, spot, pixels, hue) {
  const point = layout.place(spot);
  if (!point) return;
  const ring = pen.circle(point, pixels);
  pen.stroke(ring, 'floor', 4.5);
  pen.stroke(ring, hue, 2.2);
}
