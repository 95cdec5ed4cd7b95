// Keeps the route field of the floors in sight up to date, while its layer is on.
import { byId, input, offer, select } from '../dom.js';
import { toast } from '../notices.js';
import { Poll } from '../poll.js';
import { get } from '../server.js';
import { cornersOf } from './shapes.js';

const CHECK_MS = 300;
const LEAST_SPACING_PX = 14;

export class Fields {
  /** @param {import('./view.js').WorldView} view */
  constructor(view) {
    this.view = view;
    /** @type {Map<number, Field>} */
    this.byFloor = new Map();
    this.asked = '';
    this.poll = new Poll(view.until, () => this.refresh(), (failure) => {
      if (failure.status === 0) return;
      if (select('goal').value) select('goal').value = '';
      else input('field').checked = false;
      toast(failure.message);
    });
  }

  /** @param {Description} description */
  describe({ sites }) {
    const goals = sites
      .flatMap(({ name, type }, site) => (type === 'exit' || type === 'place' ? [[String(site), name]] : []));
    offer(select('goal'), [['', 'the nearest exit'], ...(this.view.isReplay ? [] : goals)]);
    this.asked = '';
  }

  async refresh() {
    const { layout, frame, stage: { camera }, moment } = this.view;
    if (!layout || !frame) return CHECK_MS;
    const isOn = input('field').checked;
    byId('goal-choice').hidden = !isOn || this.view.isReplay;
    const { floors, region } = layout.within(camera.sight);
    const query = {
      region: cornersOf(region).join(), cell: camera.cellOf(LEAST_SPACING_PX),
      goal: select('goal').value || undefined,
    };
    const asked = isOn ? JSON.stringify([query, floors, frame.head.closed, frame.head.active]) : 'nothing';
    if (asked === this.asked) return CHECK_MS;

    const byFloor = new Map();
    for (const floor of isOn ? floors : []) byFloor.set(floor, await get('field', { ...moment, ...query, floor }));
    this.byFloor = byFloor;
    this.asked = asked;
    this.view.paint();
    return CHECK_MS;
  }
}
