// One binary frame: a JSON head, a record for each person by rising id, and maybe densities.

const WORDS = 9; // Of 32 bits, in a record.
const [ID, X, Y, HEADING_X, HEADING_Y, SPEED, RADIUS, GROUP, FLOOR_AND_STATE] = Array(WORDS).keys();

export class Frame {
  /** @param {ArrayBuffer} bytes */
  constructor(bytes) {
    const headBytes = new DataView(bytes).getUint32(0, true);
    /** @type {FrameHead} */
    this.head = JSON.parse(new TextDecoder().decode(new Uint8Array(bytes, 4, headBytes)));
    this.count = this.head.count;
    this.whole = new Uint32Array(bytes, 4 + headBytes);
    this.real = new Float32Array(bytes, 4 + headBytes);
    this.densities = this.real.subarray(this.count * WORDS);
  }

  /** @param {number} row */
  id(row) { return this.whole[row * WORDS + ID]; }

  /**
   * In the plan's coordinates, as a double.
   * @param {number} row
   */
  x(row) { return this.head.origin[0] + this.real[row * WORDS + X]; }

  /** @param {number} row */
  y(row) { return this.head.origin[1] + this.real[row * WORDS + Y]; }

  /** @param {number} row */
  headingX(row) { return this.real[row * WORDS + HEADING_X]; }

  /** @param {number} row */
  headingY(row) { return this.real[row * WORDS + HEADING_Y]; }

  /** @param {number} row */
  speed(row) { return this.real[row * WORDS + SPEED]; }

  /** @param {number} row */
  radius(row) { return this.real[row * WORDS + RADIUS]; }

  /** @param {number} row */
  group(row) { return this.whole[row * WORDS + GROUP]; }

  /** @param {number} row */
  floor(row) { return this.whole[row * WORDS + FLOOR_AND_STATE] & 0xffff; }

  /** @param {number} row */
  state(row) { return this.whole[row * WORDS + FLOOR_AND_STATE] >>> 16; }

  /** @param {number} row @returns {Spot} */
  spot(row) { return [this.floor(row), this.x(row), this.y(row)]; }

  /** @param {Frame} other */
  equals({ head, whole }) {
    const isSameHead = JSON.stringify(head) === JSON.stringify(this.head);
    return isSameHead && whole.every((word, at) => word === this.whole[at]);
  }

  /** @param {number} id @returns {number} -1 if the frame lacks it. */
  rowOf(id) {
    let [low, high] = [0, this.count];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.id(middle) < id) low = middle + 1;
      else high = middle;
    }
    return low < this.count && this.id(low) === id ? low : -1;
  }

  /**
   * The row whose disc is nearest, or -1 if none is within reach.
   * @param {Spot} spot @param {number} reach
   */
  rowNear([floor, x, y], reach) {
    let [nearest, least] = [-1, reach];
    for (let row = 0; row < this.count; row++) {
      const gap = Math.hypot(this.x(row) - x, this.y(row) - y) - this.radius(row);
      if (gap < least && this.floor(row) === floor) [nearest, least] = [row, gap];
    }
    return nearest;
  }
}
