// Density, as squares in the report's bands of colour.
import { DENSITY_BANDS } from '../colouring.js';
import { packedColour } from './palette.js';

const cells = document.createElement('canvas');

/**
 * @param {import('./pen.js').Pen} pen @param {import('../layout.js').Layout} layout
 * @param {import('../frame.js').Frame} frame
 */
export function drawDensity(pen, layout, { head, densities }) {
  if (!head.density || densities.length === 0) return;
  const { x, y, cell, columns, rows, floors } = head.density;
  const { context } = pen;
  const colours = [0, ...DENSITY_BANDS.map(({ hue }) => packedColour(hue))];
  const image = new ImageData(columns, rows);
  const pixels = new Uint32Array(image.data.buffer);
  Object.assign(cells, { width: columns, height: rows });

  floors.forEach((floor, layer) => {
    const tile = layout.byFloor[floor];
    if (!tile) return;
    for (let at = 0; at < pixels.length; at++) {
      const density = densities[layer * pixels.length + at];
      let band = 0;
      while (band < DENSITY_BANDS.length && density > DENSITY_BANDS[band].above) band++;
      pixels[at] = colours[band];
    }
    /** @type {CanvasRenderingContext2D} */ (cells.getContext('2d')).putImageData(image, 0, 0);
    context.imageSmoothingEnabled = false;
    context.drawImage(cells, head.origin[0] + x + tile.dx, head.origin[1] + y + tile.dy, columns * cell, rows * cell);
  });
}
