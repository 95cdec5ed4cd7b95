// The person who was clicked: name, state and route.
import { button, byId, listFacts, write } from '../../dom.js';
import { Poll } from '../../poll.js';
import { get } from '../../server.js';

const REFRESH_MS = 500;

export class AgentPanel {
  /** @param {import('../view.js').WorldView} view */
  constructor(view) {
    this.view = view;
    /** @type {number?} */
    this.id = null;
    /** @type {Agent?} */
    this.agent = null;
    this.asked = '';
    this.poll = new Poll(view.until, () => this.refresh());
    button('agent-close').onclick = () => this.choose(null);
    byId('agent').hidden = true;
  }

  /** @param {number?} id */
  choose(id) {
    this.id = id;
    this.agent = null;
    this.asked = '';
    byId('agent').hidden = true;
    this.poll.wake();
    this.view.paint();
  }

  async refresh() {
    const { id, view } = this;
    const query = { ...view.moment, id: id === null ? undefined : id };
    const asked = JSON.stringify(query);
    if (id === null || (view.isReplay && asked === this.asked)) return REFRESH_MS;
    /** @type {Agent} */
    const agent = await get('agent', query);
    if (id !== this.id || view.until.aborted || !view.layout) return 0;
    this.asked = asked;
    this.agent = agent;
    this.show(agent, view.layout.description);
    view.paint();
    return view.isReplay ? 2 * REFRESH_MS : REFRESH_MS;
  }

  /** @param {Agent} agent @param {Description} description */
  show({ name, group, state, floor, x, y, speed, goal, route }, { groups, floors, sites }) {
    const facts = [['State', state]];
    if (groups[group]) facts.push(['Group', groups[group].name]);
    if (goal !== null) facts.push(['Goal', sites[goal].name]);
    if (floor !== null) {
      if (floors.length > 1) facts.push([floors[floor].stair ? 'Stair' : 'Floor', floors[floor].name]);
      facts.push(['Speed', `${speed.toFixed(2)} m/s`], ['At', `${x.toFixed(2)}, ${y.toFixed(2)}`]);
    }
    const metres = route.reduce((sum, [on, toX, toY], at) => {
      const [from, fromX, fromY] = route[Math.max(at - 1, 0)];
      return from === on ? sum + Math.hypot(toX - fromX, toY - fromY) : sum;
    }, 0);
    if (metres > 0) facts.push([this.view.isReplay ? 'Still walks' : 'Route', `${metres.toFixed(1)} m`]);
    write(byId('agent-name'), name);
    listFacts(byId('agent-facts'), facts);
    byId('agent').hidden = false;
  }
}
