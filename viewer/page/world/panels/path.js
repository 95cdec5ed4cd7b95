// Finds a path between two clicked points.
import { button, byId, input, select, write } from '../../dom.js';
import { count, sentence } from '../../format.js';
import { asFailure, get } from '../../server.js';

const NO_PATH = {
  unreachable: 'No way leads there for a body of this radius.',
  blocked: 'An end is in a wall, or too near one. Click two other points.',
  budget: 'The search gave up. Try the navmesh.',
};

export class PathTool {
  /** @param {import('../view.js').WorldView} view */
  constructor(view) {
    this.view = view;
    this.isOn = false;
    /** @type {Spot[]} */
    this.ends = [];
    /** @type {Spot[]} */
    this.points = [];
    this.searches = 0;
    button('path-tool').onclick = () => this.turn(!this.isOn);
    button('path-close').onclick = () => this.turn(false);
    byId('path').onchange = () => this.search();
    this.showSwitch();
  }

  showSwitch() {
    button('path-tool').ariaPressed = String(this.isOn);
    byId('path').hidden = !this.isOn;
    byId('stage').classList.toggle('aiming', this.isOn);
  }

  /** @param {boolean} isOn */
  turn(isOn) {
    this.isOn = isOn;
    this.ends = [];
    this.showSwitch();
    this.search();
  }

  /** @param {Spot} spot */
  add(spot) {
    this.ends = this.ends.length === 1 ? [...this.ends, spot] : [spot];
    this.search();
  }

  async search() {
    const search = ++this.searches;
    const [from, to] = this.ends;
    const [graph, planner] = [select('graph'), select('planner')];
    const needsGrid = planner.value === 'phi';
    if (needsGrid) graph.value = 'grid';
    graph.disabled = needsGrid;
    this.show([], ['Click where the path starts.', 'Click where it ends.', 'Searching…'][this.ends.length]);
    if (!to) return;

    const query = { from: from.join(), to: to.join(), graph: graph.value, planner: planner.value };
    try {
      /** @type {FoundPath} */
      const path = await get('path', { ...this.view.moment, ...query, radius: input('radius').value || 0 });
      if (search !== this.searches) return;
      if (path.status !== 'found') this.show([], NO_PATH[path.status]);
      else this.show(path.points, `${Number(path.length).toFixed(2)} m · ${count(path.visited)} nodes visited`);
    } catch (error) {
      if (search === this.searches) this.show([], sentence(asFailure(error).message));
    }
  }

  /** @param {Spot[]} points @param {string} result */
  show(points, result) {
    if (this.view.until.aborted) return;
    this.points = points;
    write(byId('path-result'), result);
    this.view.paint();
  }
}
