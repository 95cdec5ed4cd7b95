// Well-known text, as the server writes it, and boxes.

/**
 * The rings or lines of a shape.
 * @param {string} wkt @returns {Point[][]}
 */
export function readLines(wkt) {
  return (wkt.match(/\([^()]+\)/g) || []).map((line) => line.slice(1, -1).split(',').map((pair) => {
    const [x, y] = pair.trim().split(/\s+/);
    return [Number(x), Number(y)];
  }));
}

/** @param {Point[]} points @returns {Box} */
export function boxAround(points) {
  const box = { minX: Infinity, minY: Infinity, maxX: -Infinity, maxY: -Infinity };
  for (const [x, y] of points) {
    box.minX = Math.min(box.minX, x);
    box.minY = Math.min(box.minY, y);
    box.maxX = Math.max(box.maxX, x);
    box.maxY = Math.max(box.maxY, y);
  }
  return box;
}

/** @param {Box} box @returns {Point[]} */
export const cornersOf = (box) => [[box.minX, box.minY], [box.maxX, box.maxY]];

/** @param {Box} a @param {Box} b @returns {Box?} */
export function overlap(a, b) {
  const [minX, minY] = [Math.max(a.minX, b.minX), Math.max(a.minY, b.minY)];
  const [maxX, maxY] = [Math.min(a.maxX, b.maxX), Math.min(a.maxY, b.maxY)];
  return minX <= maxX && minY <= maxY ? { minX, minY, maxX, maxY } : null;
}

/** @param {Box} box @param {number} dx @param {number} dy @returns {Box} */
export function moved(box, dx, dy) {
  return { minX: box.minX + dx, minY: box.minY + dy, maxX: box.maxX + dx, maxY: box.maxY + dy };
}

/** @param {Box} box @param {number} margin @returns {Box} */
export function grown(box, margin) {
  return { minX: box.minX - margin, minY: box.minY - margin, maxX: box.maxX + margin, maxY: box.maxY + margin };
}
