// A 2D canvas that covers the stage.
import { typed } from '../../dom.js';
import { overlap } from '../shapes.js';
import { colour } from './palette.js';

/** @typedef {import('../camera.js').Camera} Camera */

const LABEL_HEIGHT_PX = 18;
const LABEL_LETTERS = 22;

/** @param {HTMLCanvasElement} canvas @param {Camera} camera */
export function matchSize(canvas, camera) {
  const [width, height] = [camera.width, camera.height].map((side) => Math.round(side * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
}

/** @param {Point[][]} lines @param {number} dx @param {number} dy */
export function pathOf(lines, dx = 0, dy = 0) {
  const path = new Path2D();
  for (const line of lines) {
    line.forEach(([x, y], index) => (index ? path.lineTo(x + dx, y + dy) : path.moveTo(x + dx, y + dy)));
  }
  return path;
}

export class Pen {
  /** @param {string} id @param {Camera} camera */
  constructor(id, camera) {
    this.canvas = typed(id, HTMLCanvasElement);
    this.context = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext('2d'));
    this.camera = camera;
    /** @type {Box[]} */
    this.labels = [];
  }

  /**
   * Wipes the canvas, or hides it to spare the compositor. Then it draws on the sheet.
   * @param {boolean} isNeeded
   */
  begin(isNeeded) {
    this.canvas.hidden = !isNeeded;
    if (!isNeeded) return false;
    const { context, camera } = this;
    matchSize(this.canvas, camera);
    context.resetTransform();
    context.clearRect(0, 0, this.canvas.width, this.canvas.height);
    context.lineCap = 'round';
    context.lineJoin = 'round';
    const [x, y] = camera.toScreen([0, 0]).map((pixels) => pixels * devicePixelRatio);
    context.setTransform(camera.scale * devicePixelRatio, 0, 0, -camera.scale * devicePixelRatio, x, y);
    this.labels = [];
    return true;
  }

  /** @param {Path2D} path @param {string} hue */
  fill(path, hue, opacity = 1) {
    this.context.fillStyle = colour(hue);
    this.context.globalAlpha = opacity;
    this.context.fill(path, 'evenodd');
    this.context.globalAlpha = 1;
  }

  /** @param {Path2D} path @param {string} hue @param {number} pixels @param {number[]} dashes */
  stroke(path, hue, pixels, dashes = []) {
    this.context.strokeStyle = colour(hue);
    this.context.lineWidth = pixels / this.camera.scale;
    this.context.setLineDash(dashes.map((length) => length / this.camera.scale));
    this.context.stroke(path);
  }

  /** @param {Point} centre @param {number} pixels */
  circle([x, y], pixels) {
    const path = new Path2D();
    path.arc(x, y, pixels / this.camera.scale, 0, 2 * Math.PI);
    return path;
  }

  /**
   * Writes beside a point of the sheet, unless an earlier label is in the way.
   * @param {string} text @param {Point} point @param {Point} side Each -1, 0 or 1; y is up.
   * @param {string} hue @param {boolean} isPlain Without a plate behind it.
   */
  label(text, point, side, hue, isPlain = false) {
    const { context, camera } = this;
    const [x, y] = camera.toScreen(point);
    if (x < 0 || y < 0 || x > camera.width || y > camera.height) return;
    const letters = [...text];
    const shown = letters.length > LABEL_LETTERS ? `${letters.slice(0, LABEL_LETTERS - 1).join('')}…` : text;
    context.save();
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    context.font = `600 11px ${colour('font')}`;
    const width = context.measureText(shown).width + (isPlain ? 4 : 12);
    const gap = isPlain ? 0 : 6;
    const room = side[0] < 0 ? x : camera.width - x;
    const isUpright = !isPlain && side[0] !== 0 && room < width + gap;
    const [halfX, halfY] = isUpright ? [LABEL_HEIGHT_PX / 2, width / 2] : [width / 2, LABEL_HEIGHT_PX / 2];
    const middleX = Math.max(halfX, Math.min(x + side[0] * (halfX + gap), camera.width - halfX));
    const middleY = y - side[1] * (halfY + gap);
    const box = { minX: middleX - halfX, minY: middleY - halfY, maxX: middleX + halfX, maxY: middleY + halfY };
    if (!this.labels.some((other) => overlap(box, other))) {
      this.labels.push(box);
      context.translate(middleX, middleY);
      if (isUpright) context.rotate((side[0] * Math.PI) / 2);
      context.fillStyle = colour(hue);
      if (!isPlain) {
        context.beginPath();
        context.roundRect(-width / 2, -LABEL_HEIGHT_PX / 2, width, LABEL_HEIGHT_PX, 5);
        context.fill();
        context.fillStyle = colour('card');
      }
      context.textAlign = 'center';
      context.fillText(shown, 0, 4);
    }
    context.restore();
  }
}
