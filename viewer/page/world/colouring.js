// What colours mean. A hue is the name of a colour in style/palette.css.

/** @typedef {import('./frame.js').Frame} Frame */
/** @typedef {{label: string, hue: string}} Key */
/** @typedef {{keys: Key[], keyOf: (frame: Frame, row: number) => number}} Colouring */

const GROUP_HUES = 8;
const SPEEDS = [
  { below: 0.1, label: 'under 0.1 m/s', hue: 'bad' },
  { below: 0.5, label: 'to 0.5', hue: 'g1' },
  { below: 1, label: 'to 1.0', hue: 'g4' },
  { below: 1.5, label: 'to 1.5', hue: 'g2' },
  { below: Infinity, label: 'faster', hue: 'g0' },
];
const STATES = [
  { label: 'standing', hue: 'zone' },
  { label: 'walking', hue: 'g0' },
  { label: 'queuing', hue: 'g1' },
  { label: 'arrived', hue: 'good' },
  { label: 'no way', hue: 'bad' },
  { label: 'inactive', hue: 'place' },
];

/** Persons per m², as in the report. A cell is in the last band whose limit it passes. */
export const DENSITY_BANDS = [0.1, 1, 2, 3, 4, 5].map((above, band) => ({ above, hue: `d${band + 1}` }));

/** @param {number} group */
export const groupHue = (group) => `g${group % GROUP_HUES}`;

/** @param {string} by @param {Description} description @returns {Colouring} */
export function colouringBy(by, description) {
  if (by === 'state') return { keys: STATES, keyOf: (frame, row) => frame.state(row) };
  if (by === 'speed') {
    return { keys: SPEEDS, keyOf: (frame, row) => SPEEDS.findIndex(({ below }) => frame.speed(row) < below) };
  }
  const keys = description.groups.map(({ name }, group) => ({ label: name, hue: groupHue(group) }));
  return { keys, keyOf: (frame, row) => frame.group(row) };
}
