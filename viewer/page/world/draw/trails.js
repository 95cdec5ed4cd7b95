// Where people have just been: a ring of line segments that fade with age.
import { Program } from './program.js';

/** @typedef {import('../frame.js').Frame} Frame */

const VERTEX = `
in vec2 point;
in float time;
in vec4 colour;
uniform float now, life;
out vec4 ink;
void main() {
  ink = colour * .7 * clamp(1. - (now - time) / life, 0., 1.);
  gl_Position = project(point);
}`;

const FRAGMENT = `
in vec4 ink;
out vec4 result;
void main() { result = ink; }`;

const MOST_VERTICES = 1 << 17;
const LIFE_S = 15;
const SHORTEST_S = 0.25;
const LONGEST_S = 3; // A straight line over a longer time would cut through walls.

export class Trails {
  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.program = new Program(gl, VERTEX, FRAGMENT, { point: 2, time: 1 });
    this.real = new Float32Array(MOST_VERTICES * this.program.words);
    this.whole = new Uint32Array(this.real.buffer);
    this.added = 0;
    /** @type {Frame?} */
    this.last = null;
  }

  get count() {
    return Math.min(this.added, MOST_VERTICES);
  }

  clear() {
    this.added = 0;
    this.last = null;
  }

  /**
   * @param {Frame} frame @param {import('../layout.js').Layout} layout
   * @param {(row: number) => number} colourOf
   */
  extend(frame, layout, colourOf) {
    const { last } = this;
    const elapsed = last ? frame.head.time_s - last.head.time_s : Infinity;
    if (elapsed >= 0 && elapsed < SHORTEST_S) return;
    if (elapsed < 0) this.clear();
    this.last = frame;
    if (!last || elapsed < 0 || elapsed > LONGEST_S) return;

    for (let row = 0; row < frame.count; row++) {
      const before = last.rowOf(frame.id(row));
      const tile = layout.byFloor[frame.floor(row)];
      if (before < 0 || !tile || last.floor(before) !== tile.floor) continue;
      if (last.x(before) === frame.x(row) && last.y(before) === frame.y(row)) continue;
      this.add(last, before, tile, colourOf(row));
      this.add(frame, row, tile, colourOf(row));
    }
    this.program.load(this.real.subarray(0, this.count * this.program.words));
  }

  /** @param {Frame} frame @param {number} row @param {import('../layout.js').Tile} tile @param {number} colour */
  add(frame, row, tile, colour) {
    const at = (this.added++ % MOST_VERTICES) * this.program.words;
    this.real[at] = frame.x(row) + tile.dx;
    this.real[at + 1] = frame.y(row) + tile.dy;
    this.real[at + 2] = frame.head.time_s;
    this.whole[at + 3] = colour;
  }

  /** @param {import('../camera.js').Camera} camera @param {number} now */
  draw(camera, now) {
    this.program.draw(this.program.gl.LINES, this.count, camera, { now, life: LIFE_S });
  }
}
