// A curve over time, stretched to fill an <svg>. Its axes are written beside it, as HTML.

const SVG = 'http://www.w3.org/2000/svg';
const SIZE = 1000;

export class Chart {
  constructor() {
    this.element = document.createElementNS(SVG, 'svg');
    this.element.setAttribute('viewBox', `0 0 ${SIZE} ${SIZE}`);
    this.element.setAttribute('preserveAspectRatio', 'none');
    this.element.setAttribute('role', 'img');
    this.element.classList.add('chart');
    this.under = this.addPath('under');
    this.curve = this.addPath('curve');
    this.rules = { alarm: this.addPath('alarm'), cursor: this.addPath('cursor') };
    this.span = 1;
  }

  /** @param {string} name */
  addPath(name) {
    const path = this.element.appendChild(document.createElementNS(SVG, 'path'));
    path.classList.add(name);
    return path;
  }

  /** @param {string} title @param {number[]} times @param {number[]} values @param {number} top */
  plot(title, times, values, top) {
    this.span = times[times.length - 1] || 1;
    const xs = times.map((time) => Math.round((SIZE * time) / this.span));
    const points = values.map((value, at) => `${xs[at]},${Math.round(SIZE * (1 - value / top))}`).join(' ');
    this.element.setAttribute('aria-label', title);
    this.curve.setAttribute('d', points && `M${points}`);
    this.under.setAttribute('d', points && `M${xs[0]},${SIZE} ${points} V${SIZE}Z`);
  }

  /** @param {'alarm' | 'cursor'} name @param {number?} time */
  rule(name, time) {
    const x = Math.round(SIZE * Math.min(Number(time) / this.span, 1));
    this.rules[name].setAttribute('d', time === null ? '' : `M${x},0 V${SIZE}`);
  }
}
