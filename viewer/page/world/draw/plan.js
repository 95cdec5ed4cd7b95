// Walls, zones, exits, places, doors and stairs. The floor is left clear, for density to show through.
import { boxAround, cornersOf, grown, readLines } from '../shapes.js';
import { pathOf } from './pen.js';

/** @typedef {import('../layout.js').Tile} Tile */
/** @typedef {import('./pen.js').Pen} Pen */
/** @typedef {ReturnType<featureOf>} Feature */

const LABEL_FROM_PX_PER_M = { exit: 0, stair: 9, place: 9, zone: 9, door: 24 };
const FINE_WALLS_BELOW_PX_PER_M = 4;

/** @param {string} name @param {string} type @param {number} index @param {string} wkt @param {Tile} tile */
function featureOf(name, type, index, wkt, tile) {
  const lines = readLines(wkt);
  const box = boxAround(lines.flat());
  const isArea = /POLYGON/i.test(wkt);
  const [x, y] = [(box.minX + box.maxX) / 2, (box.minY + box.maxY) / 2];

  // The label goes on the side that faces away from the middle of the floor.
  /** @type {Point} */
  let side = box.maxY - box.minY > box.maxX - box.minX
    ? [2 * x < tile.box.minX + tile.box.maxX ? -1 : 1, 0]
    : [0, 2 * y < tile.box.minY + tile.box.maxY ? -1 : 1];
  if (type === 'place' || type === 'zone') side = [0, 1];
  /** @type {Point} */
  const anchor = [x + side[0] * (box.maxX - x) + tile.dx, y + side[1] * (box.maxY - y) + tile.dy];
  if (type === 'place' || type === 'zone') side = [0, -1];
  return { name, type, index, isArea, path: pathOf(lines, tile.dx, tile.dy), anchor, side };
}

/** @param {Description} description @param {Tile} tile @param {boolean} isAlone */
function featuresOn({ floors, sites, zones }, tile, isAlone) {
  /** @type {Feature[]} */
  const features = [];
  zones.forEach(({ name, floor, wkt }, index) => {
    if (floor === tile.name) features.push(featureOf(name, 'zone', index, wkt, tile));
  });
  sites.forEach(({ name, type, floor, wkt }, index) => {
    if (type !== 'stair' && floor === tile.name) features.push(featureOf(name, type, index, wkt, tile));
  });
  floors.forEach(({ name, stair }, floor) => {
    const index = sites.findIndex((site) => site.type === 'stair' && site.name === name);
    for (const [arrow, end] of Object.entries(stair ? { '↓': stair.top, '↑': stair.bottom } : {})) {
      if (end.floor === tile.name) features.push(featureOf(`${arrow} ${name}`, 'stair', index, end.wkt, tile));
      if (floor !== tile.floor) continue;
      // Among others, a flight has no room at its ends for labels.
      features.push(featureOf(isAlone ? `to ${end.floor}` : '', 'stair', index, end.stair_wkt, tile));
    }
  });
  return features;
}

export class Plan {
  /** @param {import('../layout.js').Layout} layout */
  constructor(layout) {
    this.layout = layout;
    this.walls = new Path2D();
    for (const { rings, dx, dy } of layout.tiles) this.walls.addPath(pathOf(rings, dx, dy));
    this.features = layout.tiles.flatMap((tile) => featuresOn(layout.description, tile, layout.tiles.length === 1));
  }

  /** @param {Pen} pen @param {FrameHead} head */
  draw(pen, { closed, active }) {
    const { scale, sight } = pen.camera;
    const beyond = new Path2D(this.walls);
    const [[left, bottom], [right, top]] = cornersOf(grown(sight, 1));
    beyond.rect(left, bottom, right - left, top - bottom);
    pen.fill(beyond, 'outside');
    pen.stroke(this.walls, 'wall', scale < FINE_WALLS_BELOW_PX_PER_M ? 0.7 : 1.2);

    const styled = this.features.map((feature) => {
      const { name, type, index } = feature;
      if (type !== 'zone') {
        const isShut = closed.includes(index);
        return { ...feature, isShut, hue: isShut ? 'bad' : type, name: isShut && name ? `${name} · closed` : name };
      }
      const isShut = !active.includes(index);
      const hue = this.layout.description.zones[index].hazard && !isShut ? 'bad' : 'zone';
      return { ...feature, isShut, hue, name: isShut ? `${name} · off` : name };
    });
    for (const { type, path, isArea, isShut, hue } of styled) {
      if (type === 'zone' || type === 'place') {
        if (!isShut) pen.fill(path, hue, type === 'zone' ? 0.16 : 0.08);
        pen.stroke(path, hue, 1.3, type === 'zone' ? [2, 4] : [5, 5]);
      } else if (type === 'door' && !isShut) {
        pen.stroke(path, hue, 2, [2, 4]);
      } else {
        if (isArea) pen.fill(path, hue, 0.3);
        pen.stroke(path, hue, isArea ? 2 : Math.min(4, 1.5 + scale / 4));
      }
    }

    for (const [type, least] of Object.entries(LABEL_FROM_PX_PER_M)) {
      for (const { name, anchor, side, hue, isShut } of styled.filter((each) => each.type === type && each.name)) {
        if (scale >= least || (isShut && type === 'door')) pen.label(name, anchor, side, hue);
      }
    }
    for (const { name, box, dx, dy } of this.layout.tiles.length > 1 ? this.layout.tiles : []) {
      pen.label(name, [box.minX + dx, box.maxY + dy], [1, 1], 'soft', true);
    }
  }
}
