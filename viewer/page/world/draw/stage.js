// The stack of canvases: density and field, the plan, the crowd, and marks. Each is repainted only
// when what it shows has changed.
import { byId, typed, write } from '../../dom.js';
import { count, roundUp } from '../../format.js';
import { Camera } from '../camera.js';
import { drawDensity } from './density.js';
import { Discs } from './discs.js';
import { drawFields, drawRing, drawWay } from './marks.js';
import { colour, onThemeChange, packedColour } from './palette.js';
import { matchSize, Pen } from './pen.js';
import { Plan } from './plan.js';
import { Trails } from './trails.js';

/**
 * @typedef {object} Picture
 * @property {import('../layout.js').Layout} layout
 * @property {import('../frame.js').Frame} frame
 * @property {import('../colouring.js').Colouring} colouring
 * @property {boolean} hasTrails
 * @property {Map<number, Field>} fields
 * @property {Agent?} agent
 * @property {{ends: Spot[], points: Spot[]}} path
 */

const LEAST_SCALE_BAR_PX = 44;

export class Stage {
  constructor() {
    this.surface = byId('stage');
    this.camera = new Camera();
    this.under = new Pen('under', this.camera);
    this.walls = new Pen('plan', this.camera);
    this.over = new Pen('marks', this.camera);
    this.canvas = typed('crowd', HTMLCanvasElement);
    this.crowd = this.startWebGl();
    /** @type {Plan?} */
    this.plan = null;
    /** @type {Picture?} */
    this.picture = null;
    this.planKey = '';
    this.onResize = () => {};

    this.canvas.addEventListener('webglcontextlost', (event) => {
      event.preventDefault(); // Asks for it back.
      this.crowd = null;
    });
    this.canvas.addEventListener('webglcontextrestored', () => {
      this.crowd = this.startWebGl();
      this.paint();
    });
    onThemeChange(() => this.paint());
    new ResizeObserver(() => {
      this.measure();
      this.paint();
      this.onResize();
    }).observe(this.surface);
  }

  startWebGl() {
    const gl = this.canvas.getContext('webgl2', { antialias: false, depth: false });
    if (!gl) return null;
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
    return { gl, discs: new Discs(gl), trails: new Trails(gl) };
  }

  measure() {
    const { width, height } = this.surface.getBoundingClientRect();
    if (width > 0 && height > 0) this.camera.resize(width, height);
  }

  paint(picture = this.picture) {
    this.picture = picture;
    if (!picture) return;
    const { layout, frame, fields } = picture;
    this.paintPlan(picture);
    if (this.under.begin(frame.head.density !== null || fields.size > 0)) {
      drawDensity(this.under, layout, frame);
      drawFields(this.under, layout, fields);
    }
    this.paintCrowd(picture);
    this.paintMarks(picture);
  }

  /** @param {Picture} picture */
  paintPlan({ layout, frame: { head } }) {
    if (!this.plan || this.plan.layout !== layout) {
      this.plan = new Plan(layout);
      this.planKey = '';
      if (this.crowd) this.crowd.trails.clear();
    }
    const key = JSON.stringify([this.camera, devicePixelRatio, colour('wall'), head.closed, head.active]);
    if (key === this.planKey) return;
    this.planKey = key;
    this.walls.begin(true);
    this.plan.draw(this.walls, head);

    const metres = roundUp(LEAST_SCALE_BAR_PX / this.camera.scale);
    byId('scale-bar').style.width = `${metres * this.camera.scale}px`;
    write(byId('scale-length'), `${count(metres)} m`);
  }

  /** @param {Picture} picture */
  paintCrowd({ layout, frame, colouring, hasTrails }) {
    if (!this.crowd) return;
    const { gl, discs, trails } = this.crowd;
    const colours = colouring.keys.map(({ hue }) => packedColour(hue));
    const colourOf = (/** @type {number} */ row) => colours[colouring.keyOf(frame, row)] || colours[0];
    matchSize(this.canvas, this.camera);
    gl.viewport(0, 0, this.canvas.width, this.canvas.height);
    gl.clear(gl.COLOR_BUFFER_BIT);
    if (hasTrails) {
      trails.extend(frame, layout, colourOf);
      trails.draw(this.camera, frame.head.time_s);
    } else {
      trails.clear();
    }
    discs.load(frame, layout, colourOf);
    discs.draw(this.camera);
  }

  /** @param {Picture} picture */
  paintMarks({ layout, frame, agent, path }) {
    if (!this.over.begin(agent !== null || path.ends.length > 0)) return;
    drawWay(this.over, layout, path.points, 'place');
    for (const end of path.ends) drawRing(this.over, layout, end, 5, 'place');
    if (!agent) return;
    drawWay(this.over, layout, agent.route, 'ink', [5, 5]);
    const row = frame.rowOf(agent.id);
    if (row >= 0) drawRing(this.over, layout, frame.spot(row), frame.radius(row) * this.camera.scale + 4, 'ink');
  }
}
