// How many people to ask for: as many as this browser draws at a usable rate.

const [LEAST, FIRST, MOST] = [4096, 32768, 262144];
const [QUICK_MS, SLOW_MS] = [40, 100]; // More than twice apart, so that the limit settles.
const SAMPLES = 5;

export class Budget {
  constructor() {
    this.least = LEAST;
    this.limit = FIRST;
    /** @type {number[]} */
    this.samples = [];
  }

  /** @param {FrameHead} head @param {number} ms From the frame's arrival until it was painted. */
  record(head, ms) {
    if (this.samples.push(ms) < SAMPLES) return;
    const median = this.samples.splice(0).sort((a, b) => a - b)[SAMPLES >> 1];
    if (median > SLOW_MS && head.count > LEAST) this.limit = Math.max(head.count >> 1, LEAST);
    else if (median < QUICK_MS && head.stride > 1) this.limit = Math.min(this.limit * 2, MOST);
  }
}
