// Exits, doors and stairs: how many have passed, the flow as a curve, and a button to close each.
import { byId, make, write } from '../../dom.js';
import { count } from '../../format.js';
import { Chart } from './chart.js';

const FLOW_WINDOW_S = 10;

/**
 * Persons per second over the window that ends at each time.
 * @param {number[]} times @param {number[]} passed
 */
function flowsOf(times, passed) {
  let from = 0;
  return times.map((time, at) => {
    while (from + 1 < at && times[from + 1] <= time - FLOW_WINDOW_S) from++;
    return (passed[at] - passed[from]) / Math.max(time - times[from], FLOW_WINDOW_S);
  });
}

/** @param {Description['sites'][0]} site @param {number} index */
function rowOf({ name, type }, index) {
  const parts = {
    chart: new Chart(), figures: make('small', ''), state: make('span', 'badge stalled', 'closed'),
    toggle: make('button', 'small'),
  };
  const title = make('span', 'name', make('b', '', name), parts.state);
  title.title = name;
  const element = make('li', type, make('div', '', title, parts.figures), parts.chart.element, parts.toggle);
  return { ...parts, name, type, index, element, isClosed: false, flows: [0], passed: [0] };
}

export class Sites {
  /** @param {Description} description @param {((verb: string, site: number) => void)?} command Null in a replay. */
  constructor(description, command) {
    this.isReplay = command === null;
    this.times = [0];
    this.rows = description.sites.map(rowOf).filter(({ type }) => type !== 'place');
    for (const row of this.rows) {
      row.toggle.hidden = !command;
      if (command) row.toggle.onclick = () => command(row.isClosed ? 'open' : 'close', row.index);
    }
    for (const type of ['exit', 'door', 'stair']) {
      const elements = this.rows.filter((row) => row.type === type).map((row) => row.element);
      byId(`${type}s`).replaceChildren(...elements);
      byId(`${type}s-panel`).hidden = elements.length === 0;
    }
  }

  /** @param {Curves} curves */
  plot({ time_s: times, sites }) {
    this.times = times;
    /** @type {Record<string, number>} */
    const peaks = { exit: 0, door: 0, stair: 0 };
    for (const row of this.rows) {
      row.passed = sites[row.index] || [];
      row.flows = flowsOf(times, row.passed);
      peaks[row.type] = Math.max(peaks[row.type], ...row.flows);
    }
    for (const { chart, name, type, flows } of this.rows) chart.plot(`Flow at ${name}`, times, flows, peaks[type] || 1);
    for (const [type, peak] of Object.entries(peaks)) {
      write(byId(`${type}s-peak`), `flow over ${FLOW_WINDOW_S} s, peak ${peak.toFixed(1)}/s`);
    }
  }

  /** @param {FrameHead} head @param {boolean} mayCommand */
  show(head, mayCommand) {
    const now = this.times.filter((time) => time <= head.time_s + 1e-6).length - 1;
    for (const row of this.rows) {
      row.isClosed = head.closed.includes(row.index);
      const verb = row.isClosed ? 'Open' : 'Close';
      write(row.figures, `${count(row.passed[now] || 0)} passed · ${(row.flows[now] || 0).toFixed(1)}/s`);
      write(row.toggle, verb);
      row.toggle.ariaLabel = `${verb} ${row.name}`;
      row.toggle.disabled = !mayCommand;
      row.state.hidden = !row.isClosed;
      row.chart.rule('cursor', this.isReplay ? head.time_s : null);
    }
  }
}
