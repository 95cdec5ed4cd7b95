// The clock, the head counts, and the curve of people left.
import { byId, write } from '../../dom.js';
import { clock, count } from '../../format.js';
import { Chart } from './chart.js';

export class Progress {
  /** @param {boolean} isReplay */
  constructor(isReplay) {
    this.isReplay = isReplay;
    this.chart = new Chart();
    byId('left-chart').replaceChildren(this.chart.element);
  }

  /** @param {Curves} curves */
  plot({ time_s: times, left }) {
    const top = Math.max(1, ...left);
    this.chart.plot('People left over time', times, left, top);
    write(byId('left-top'), count(top));
    write(byId('left-end'), clock(times[times.length - 1] || 0));
  }

  /** @param {FrameHead} head */
  show(head) {
    write(byId('clock'), clock(head.time_s));
    write(byId('left'), count(head.left));
    write(byId('arrived'), count(head.arrived));
    write(byId('alarm-time'), head.alarm_s === null ? '' : `alarm at ${clock(head.alarm_s, 0)}`);
    this.chart.rule('alarm', head.alarm_s);
    this.chart.rule('cursor', this.isReplay ? head.time_s : null);
  }
}
