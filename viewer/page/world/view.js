// One world or replay: pulls its frames, and hands them to the stage and the panels.
import { button, byId, input, typed } from '../dom.js';
import { hideNotice, showFailure, toast } from '../notices.js';
import { nextPaint, Poll } from '../poll.js';
import { asFailure, get, getBytes, post } from '../server.js';
import { Budget } from './budget.js';
import { colouringBy } from './colouring.js';
import { Fields } from './fields.js';
import { Frame } from './frame.js';
import { followGestures } from './gestures.js';
import { Layout } from './layout.js';
import { AgentPanel } from './panels/agent.js';
import { Floors } from './panels/floors.js';
import { showLegend } from './panels/legend.js';
import { PathTool } from './panels/path.js';
import { Progress } from './panels/progress.js';
import { Sites } from './panels/sites.js';
import { LiveControls, ReplayControls } from './panels/transport.js';
import { cornersOf, grown } from './shapes.js';

const [MOVING_MS, RESTING_MS, CURVES_MS] = [25, 500, 1000];
const PICK_REACH_PX = 12;
const PAN_AHEAD_PX = 80;
const LEAST_SQUARE_PX = 5;

export class WorldView {
  /** @param {Source} source @param {import('./draw/stage.js').Stage} stage @param {AbortSignal} until */
  constructor(source, stage, until) {
    this.source = source;
    this.stage = stage;
    this.until = until;
    this.isReplay = 'replay' in source;
    /** @type {Session?} */
    this.session = null;
    /** @type {Layout?} */
    this.layout = null;
    /** @type {Frame?} */
    this.frame = null;
    /** @type {{description: Description, floors: Floors, sites: Sites}?} */
    this.building = null;
    this.isDescribed = false;
    this.isPaintDue = false;
    this.hasCurves = false;

    this.budget = new Budget();
    this.controls = this.isReplay ? new ReplayControls(this) : new LiveControls(this);
    this.progress = new Progress(this.isReplay);
    this.agentPanel = new AgentPanel(this);
    this.pathTool = new PathTool(this);
    this.fields = new Fields(this);
    this.curves = new Poll(until, () => this.pullCurves());
    this.frames = new Poll(until, () => this.pullFrame(), (failure) => {
      this.isDescribed = false; // Whatever answers next may be another world of this name.
      showFailure(failure);
    });
    stage.picture = null;
    this.listen();
  }

  /**
   * Names the source and, in a replay, the time on the screen.
   * @returns {Query}
   */
  get moment() {
    return { ...this.source, time: this.isReplay && this.frame ? this.frame.head.time_s : undefined };
  }

  listen() {
    const moved = () => {
      this.paint();
      this.frames.wake();
    };
    /** @param {number} step */
    const changeFloor = (step) => this.building && this.building.floors.choose(this.building.floors.chosen + step);
    followGestures(this.stage.surface, this.stage.camera, { moved, picked: (point) => this.pick(point) }, {
      ' ': () => button('play').click(),
      '.': () => button('step').click(),
      'PageUp': () => changeFloor(-1),
      'PageDown': () => changeFloor(1),
      'Escape': () => {
        this.agentPanel.choose(null);
        this.pathTool.turn(false);
      },
    });
    this.stage.onResize = () => (this.stage.camera.isFitted ? this.layOut() : moved());
    byId('layers').onchange = () => {
      moved();
      this.fields.poll.wake();
    };
  }

  /** @param {Session} session */
  admit(session) {
    const isAnothers = session.world !== null && 'world' in this.source && this.source.world !== session.world;
    this.session = isAnothers ? { ...session, may_command: false, is_over: false } : session;
    this.showPanels();
  }

  /**
   * Says whether it was obeyed.
   * @param {string} verb @param {Query} query
   */
  async command(verb, query = {}) {
    try {
      await post(verb, { ...this.source, ...query });
    } catch (error) {
      toast(asFailure(error).message);
      return false;
    }
    this.frames.wake();
    this.curves.wake();
    return true;
  }

  /** @param {Point} point On the screen. */
  pick(point) {
    const { layout, frame, stage: { camera } } = this;
    if (!layout || !frame) return;
    const spot = layout.spotAt(camera.toSheet(point));
    if (this.pathTool.isOn) {
      if (spot) this.pathTool.add(spot);
    } else {
      const row = spot ? frame.rowNear(spot, PICK_REACH_PX / camera.scale) : -1;
      this.agentPanel.choose(row < 0 ? null : frame.id(row));
    }
  }

  /**
   * Keeps the floor and the camera, unless the building is another.
   * @param {Description} description
   */
  describe(description) {
    const shapeOf = (/** @type {Description} */ { floors, sites, zones }) => JSON.stringify([floors, sites, zones]);
    this.isDescribed = true;
    this.hasCurves = false;
    this.fields.describe(description);
    this.paint();
    if (this.building && shapeOf(this.building.description) === shapeOf(description)) {
      Object.assign(this.building.description, description);
      return;
    }
    const toggle = (/** @type {string} */ verb, /** @type {number} */ site) => this.command(verb, { site });
    const floors = new Floors(description, () => this.layOut());
    this.building = { description, floors, sites: new Sites(description, this.isReplay ? null : toggle) };
    this.frame = null;
    this.agentPanel.choose(null);
    this.pathTool.turn(false);
    byId('world').hidden = false;
    this.stage.measure();
    this.layOut();
    this.curves.wake();
  }

  layOut() {
    if (!this.building || this.until.aborted) return;
    const { camera } = this.stage;
    const before = this.layout;
    this.layout = new Layout(this.building.description, this.building.floors.shown, camera);
    // Like floors are compared under one camera.
    if (!before || JSON.stringify(before.box) !== JSON.stringify(this.layout.box)) camera.fit(this.layout.box);
    this.showPanels();
    this.paint();
    this.frames.wake();
  }

  /** @param {Layout} layout @returns {Query} */
  frameQuery(layout) {
    const { camera, crowd } = this.stage;
    const { floors, region } = layout.within(grown(camera.sight, PAN_AHEAD_PX / camera.scale));
    const isSample = !crowd || (this.frame !== null && this.frame.head.stride > 1);
    const cell = Math.max(camera.cellOf(LEAST_SQUARE_PX), 1);
    return {
      ...this.source, time: this.controls.advance(layout.description),
      region: cornersOf(region).join(), floors: floors.join(), limit: crowd ? this.budget.limit : 0,
      cell: isSample || input('density').checked ? cell : undefined,
    };
  }

  async pullFrame() {
    if (!this.isDescribed) {
      const description = await get('description', this.source);
      if (!this.until.aborted) this.describe(description);
    }
    if (!this.layout || this.until.aborted) return 0;
    const query = this.frameQuery(this.layout);
    const frame = new Frame(await getBytes('frame', query));
    if (this.until.aborted) return 0;

    const { head } = frame;
    const last = this.frame;
    const isSame = last !== null && last.equals(frame);
    this.frame = frame;
    if (last) this.followChanges(last.head, head);
    hideNotice();
    if (isSame && head.stride === 1) this.showPanels();
    else await this.present(frame); // A sample is timed even at rest, so that it can grow.
    const lacksDensity = head.stride > 1 && query.cell === undefined;
    return this.controls.isMoving || lacksDensity || !this.isDescribed ? MOVING_MS : RESTING_MS;
  }

  /** @param {FrameHead} before @param {FrameHead} now */
  followChanges(before, now) {
    const isAnother = !this.isReplay && now.steps < before.steps;
    if (isAnother || now.agents !== before.agents) this.isDescribed = false;
    if (now.closed.join() !== before.closed.join()) this.pathTool.search();
  }

  /**
   * Shows a frame, and times that.
   * @param {Frame} frame
   */
  async present(frame) {
    const start = performance.now();
    this.showPanels();
    this.paint();
    await nextPaint();
    if (frame.head.within > this.budget.least) {
      await nextPaint(); // Comes late if the graphics card is behind.
      this.budget.record(frame.head, performance.now() - start);
    }
  }

  async pullCurves() {
    if (!this.building || (this.isReplay && this.hasCurves)) return CURVES_MS;
    /** @type {Curves} */
    const curves = await get('curves', this.source);
    if (this.until.aborted) return 0;
    this.hasCurves = true;
    this.progress.plot(curves);
    this.building.sites.plot(curves);
    this.showPanels();
    return CURVES_MS;
  }

  showPanels() {
    if (!this.frame || !this.building || !this.session) return;
    const { head } = this.frame;
    this.controls.show(head, this.session);
    this.progress.show(head);
    this.building.floors.show(head);
    this.building.sites.show(head, this.session.may_command);
  }

  /** Repaints the stage once, however often it is asked before the browser is ready. */
  paint() {
    if (this.isPaintDue) return;
    this.isPaintDue = true;
    requestAnimationFrame(() => {
      const { layout, frame, stage } = this;
      this.isPaintDue = false;
      if (!layout || !frame || this.until.aborted) return;
      const by = new FormData(typed('layers', HTMLFormElement)).get('colour');
      const colouring = colouringBy(String(by), layout.description);
      showLegend(colouring, frame.head, stage.crowd !== null);
      stage.paint({
        layout, frame, colouring, hasTrails: input('trails').checked,
        fields: this.fields.byFloor, agent: this.agentPanel.agent, path: this.pathTool,
      });
    });
  }
}
