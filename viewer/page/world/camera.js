// Which part of the sheet is on the screen. Screen points are CSS pixels from the top left.

const MARGIN_PX = 52;
const MOST_PX_PER_M = 240;
const FARTHEST = 0.25; // Of the scale that fits.

export class Camera {
  constructor() {
    this.width = 1;
    this.height = 1;
    this.x = 0;
    this.y = 0;
    this.scale = 1; // Pixels per metre.
    this.bounds = { minX: 0, minY: 0, maxX: 1, maxY: 1 };
    this.isFitted = true;
  }

  get fittingScale() {
    const { minX, minY, maxX, maxY } = this.bounds;
    const margin = Math.min(MARGIN_PX, this.width / 14, this.height / 8);
    const [across, up] = [this.width - 2 * margin, this.height - 2 * margin];
    return Math.min(across / (maxX - minX), up / (maxY - minY), MOST_PX_PER_M);
  }

  /** @returns {Box} */
  get sight() {
    const [minX, maxY] = this.toSheet([0, 0]);
    const [maxX, minY] = this.toSheet([this.width, this.height]);
    return { minX, minY, maxX, maxY };
  }

  /** @returns {Point} */
  get middle() {
    return [this.width / 2, this.height / 2];
  }

  /**
   * The least power of two, in metres, that spans so many pixels.
   * @param {number} pixels
   */
  cellOf(pixels) {
    return 2 ** Math.ceil(Math.log2(pixels / this.scale));
  }

  fit(bounds = this.bounds) {
    this.bounds = bounds;
    this.x = (bounds.minX + bounds.maxX) / 2;
    this.y = (bounds.minY + bounds.maxY) / 2;
    this.scale = this.fittingScale;
    this.isFitted = true;
  }

  /** @param {number} width @param {number} height */
  resize(width, height) {
    this.width = width;
    this.height = height;
    if (this.isFitted) this.fit();
  }

  /**
   * Drags the sheet by pixels, but never out of sight.
   * @param {number} right @param {number} down
   */
  pan(right, down) {
    const { minX, minY, maxX, maxY } = this.bounds;
    const reachX = (0.4 * this.width) / this.scale;
    const reachY = (0.4 * this.height) / this.scale;
    this.x = Math.min(Math.max(this.x - right / this.scale, minX - reachX), maxX + reachX);
    this.y = Math.min(Math.max(this.y + down / this.scale, minY - reachY), maxY + reachY);
    this.isFitted = false;
  }

  /** @param {number} factor @param {Point} about Stays where it is on the screen. */
  zoom(factor, about = this.middle) {
    const held = this.toSheet(about);
    this.scale = Math.min(Math.max(this.scale * factor, FARTHEST * this.fittingScale), MOST_PX_PER_M);
    const [x, y] = this.toScreen(held);
    this.pan(about[0] - x, about[1] - y);
  }

  /** @param {Point} point @returns {Point} */
  toScreen([x, y]) {
    return [this.width / 2 + (x - this.x) * this.scale, this.height / 2 - (y - this.y) * this.scale];
  }

  /** @param {Point} point @returns {Point} */
  toSheet([x, y]) {
    return [this.x + (x - this.width / 2) / this.scale, this.y - (y - this.height / 2) / this.scale];
  }
}
