// Lays floors and stairs side by side on one sheet. The sheet's coordinates are metres from its
// corner, so they stay exact as floats even where the plan's are UTM.
import { boxAround, cornersOf, grown, moved, overlap, readLines } from './shapes.js';

/**
 * A floor or stair on the sheet. Adding dx and dy to a point of its plan gives the sheet's.
 * @typedef {{floor: number, name: string, rings: Point[][], box: Box, dx: number, dy: number}} Tile
 */

const GAP = 0.16; // Between tiles, as a share of the tallest.
const REGION_MARGIN_M = 2; // Takes in those whose centre is just out of sight.

/** @param {Box} box */
const widthOf = (box) => box.maxX - box.minX;
/** @param {Box} box */
const heightOf = (box) => box.maxY - box.minY;

/**
 * Fills rows from the top.
 * @param {Tile[]} tiles @param {number} width @param {number} gap
 */
function shelve(tiles, width, gap) {
  let [x, top, tallest] = [0, 0, 0];
  for (const tile of tiles) {
    if (x > 0 && x + widthOf(tile.box) > width) [x, top, tallest] = [0, top - tallest - gap, 0];
    tile.dx = x - tile.box.minX;
    tile.dy = top - tile.box.maxY;
    x += widthOf(tile.box) + gap;
    tallest = Math.max(tallest, heightOf(tile.box));
  }
  return boxAround(tiles.flatMap((tile) => cornersOf(moved(tile.box, tile.dx, tile.dy))));
}

export class Layout {
  /** @param {Description} description @param {number[]} floors @param {number} aspect The screen's. */
  constructor(description, floors, aspect) {
    this.description = description;
    /** @type {Tile[]} */
    this.tiles = floors.map((floor) => {
      const { name, wkt } = description.floors[floor];
      const rings = readLines(wkt);
      return { floor, name, rings, box: boxAround(rings.flat()), dx: 0, dy: 0 };
    });
    /** @type {(Tile | undefined)[]} */
    this.byFloor = description.floors.map((_, floor) => this.tiles.find((tile) => tile.floor === floor));

    const gap = GAP * Math.max(...this.tiles.map((tile) => heightOf(tile.box)));
    const widest = Math.max(...this.tiles.map((tile) => widthOf(tile.box)));
    const [best] = this.tiles.map((_, index) => {
      const width = (index + 1) * (widest + gap) - gap / 2;
      const box = shelve(this.tiles, width, gap);
      return { width, span: Math.max(widthOf(box), heightOf(box) * aspect) };
    }).sort((a, b) => a.span - b.span);
    this.box = shelve(this.tiles, best.width, gap);
  }

  /**
   * The floors that show in a box of the sheet, and the part of their plans that does.
   * @param {Box} sight
   */
  within(sight) {
    const floors = [];
    const corners = [];
    for (const tile of this.tiles) {
      const part = overlap(moved(sight, -tile.dx, -tile.dy), tile.box);
      if (!part) continue;
      floors.push(tile.floor);
      corners.push(...cornersOf(part));
    }
    if (floors.length === 0) return { floors: [this.tiles[0].floor], region: this.tiles[0].box };
    return { floors, region: grown(boxAround(corners), REGION_MARGIN_M) };
  }

  /** @param {Point} point On the sheet. @returns {Spot?} */
  spotAt([x, y]) {
    const point = boxAround([[x, y]]);
    const tile = this.tiles.find(({ box, dx, dy }) => overlap(moved(box, dx, dy), point));
    return tile ? [tile.floor, x - tile.dx, y - tile.dy] : null;
  }

  /** @param {Spot} spot @returns {Point?} Null if its floor is not shown. */
  place([floor, x, y]) {
    const tile = this.byFloor[floor];
    return tile ? [x + tile.dx, y + tile.dy] : null;
  }
}
