// Moves the camera by mouse, touch and keys, and tells a click from a drag.
import { button } from '../dom.js';

const CLICK_SLACK_PX = 5;
const KEY_PAN_PX = 60;
const FINE_PAN_PX = 6;
const ZOOM_STEP = 1.5;
const WHEEL_PX_PER_DOUBLING = 300;
const PX_PER_WHEEL_LINE = 30;

/** @typedef {import('./camera.js').Camera} Camera */
/** @typedef {{moved: () => void, picked: (point: Point) => void}} Listener */

/** @param {HTMLElement} surface @param {MouseEvent} event @returns {Point} */
function pointOf(surface, event) {
  const { left, top } = surface.getBoundingClientRect();
  return [event.clientX - left, event.clientY - top];
}

/**
 * The middle of one or two fingers, and how far apart they are.
 * @param {Map<number, Point>} fingers
 */
function gripOf(fingers) {
  const [a, b = a] = fingers.values();
  return { x: (a[0] + b[0]) / 2, y: (a[1] + b[1]) / 2, spread: Math.hypot(a[0] - b[0], a[1] - b[1]) };
}

/** @param {HTMLElement} surface @param {Camera} camera @param {Listener} listener */
function followPointers(surface, camera, listener) {
  /** @type {Map<number, Point>} */
  const fingers = new Map();
  let isClick = false;

  surface.onpointerdown = (event) => {
    if (event.button !== 0) return;
    surface.setPointerCapture(event.pointerId);
    fingers.set(event.pointerId, pointOf(surface, event));
    isClick = fingers.size === 1;
  };
  surface.onpointermove = (event) => {
    if (!fingers.has(event.pointerId)) return;
    const before = gripOf(fingers);
    const point = pointOf(surface, event);
    if (isClick && Math.hypot(point[0] - before.x, point[1] - before.y) < CLICK_SLACK_PX) return;
    isClick = false;
    fingers.set(event.pointerId, point);
    const after = gripOf(fingers);
    camera.pan(after.x - before.x, after.y - before.y);
    if (before.spread > 0 && after.spread > 0) camera.zoom(after.spread / before.spread, [after.x, after.y]);
    listener.moved();
  };
  surface.onpointerup = (event) => {
    if (fingers.delete(event.pointerId) && isClick) listener.picked(pointOf(surface, event));
  };
  surface.onpointercancel = (event) => fingers.delete(event.pointerId);
  surface.onwheel = (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : PX_PER_WHEEL_LINE);
    camera.zoom(2 ** (-pixels / WHEEL_PX_PER_DOUBLING), pointOf(surface, event));
    listener.moved();
  };
}

/**
 * @param {HTMLElement} surface @param {Camera} camera @param {Listener} listener
 * @param {Record<string, () => void>} moreKeys
 */
export function followGestures(surface, camera, listener, moreKeys) {
  /** @param {(stride: number) => void} move */
  const moving = (move) => (/** @type {{shiftKey: boolean}} */ event) => {
    move(event.shiftKey ? FINE_PAN_PX : KEY_PAN_PX);
    listener.moved();
  };
  const zoomIn = moving(() => camera.zoom(ZOOM_STEP));
  const zoomOut = moving(() => camera.zoom(1 / ZOOM_STEP));
  const fit = moving(() => camera.fit());
  /** @type {Record<string, (event: KeyboardEvent) => void>} */
  const keys = {
    'ArrowLeft': moving((stride) => camera.pan(stride, 0)),
    'ArrowRight': moving((stride) => camera.pan(-stride, 0)),
    'ArrowUp': moving((stride) => camera.pan(0, stride)),
    'ArrowDown': moving((stride) => camera.pan(0, -stride)),
    '+': zoomIn,
    '=': zoomIn,
    '-': zoomOut,
    '0': fit,
    'Enter': () => listener.picked(camera.middle),
    ...moreKeys,
  };

  followPointers(surface, camera, listener);
  button('zoom-in').onclick = zoomIn;
  button('zoom-out').onclick = zoomOut;
  button('fit').onclick = fit;
  surface.onkeydown = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || !keys[event.key]) return;
    event.preventDefault();
    keys[event.key](event);
  };
}
