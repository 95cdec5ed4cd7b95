// Says what the colours mean, and when the picture does not show everyone.
import { byId, fill, make, write } from '../../dom.js';
import { count } from '../../format.js';
import { DENSITY_BANDS } from '../colouring.js';

const MOST_KEYS = 12;

/** @param {string} classes @param {string} hue @param {string} text */
function swatch(classes, hue, text) {
  const element = make('li', classes, text);
  element.style.setProperty('--hue', `var(--${hue})`);
  return element;
}

/** @param {FrameHead} head @param {boolean} hasWebGl */
function caveatOf({ stride, count: drawn, within }, hasWebGl) {
  if (!hasWebGl) return 'Without WebGL2, only density is drawn. To see people, turn on graphics acceleration.';
  if (stride === 1) return '';
  return `A sample: ${count(drawn)} of ${count(within)} people. Density counts them all. Zoom in to see everyone.`;
}

/** @param {import('../colouring.js').Colouring} colouring @param {FrameHead} head @param {boolean} hasWebGl */
export function showLegend({ keys }, head, hasWebGl) {
  const shown = keys.length > MOST_KEYS
    ? [...keys.slice(0, MOST_KEYS - 1), { label: `and ${count(keys.length - MOST_KEYS + 1)} more`, hue: 'none' }]
    : keys;
  fill(byId('legend'), hasWebGl ? shown : [], ({ label, hue }) => swatch('key', hue, label));
  fill(byId('bands'), DENSITY_BANDS, ({ above, hue }) => swatch('', hue, String(above)));
  byId('density-legend').hidden = !head.density;
  if (head.density) write(byId('density-unit'), `per m², in ${head.density.cell} m squares`);
  for (const control of byId('layers').querySelectorAll('[name=colour], #trails, #density')) {
    control.toggleAttribute('disabled', !hasWebGl);
  }
  write(byId('caveat'), caveatOf(head, hasWebGl));
}
