// Lays floors and stairs side by side on one sheet. The sheet's coordinates are metres from its
// corner, so they stay exact as floats even where the plan's are UTM.
import { boxAround, cornersOf, grown, moved, overlap, readLines } from './shapes.js';

/**
 * A floor or stair on the sheet. Adding dx and dy to a point of its plan gives the sheet's.
 * @typedef {{floor: number, name: string, rings: Point[][], box: Box, dx: number, dy: number}} Tile
 */

const GAP_PX = 22; // Room for a tile's name, when the sheet fits the screen.
const REGION_MARGIN_M = 2; // Takes in those whose centre is just out of sight.

/** @param {Box} box */
const widthOf = (box) => box.maxX - box.minX;
/** @param {Box} box */
const heightOf = (box) => box.maxY - box.minY;

/**
 * Fills rows from the top.
 * @param {{box: Box, dx: number, dy: number}[]} pieces @param {number} width @param {number} gap
 */
function shelve(pieces, width, gap) {
  let [x, top, tallest] = [0, 0, 0];
  for (const piece of pieces) {
    if (x > 0 && x + widthOf(piece.box) > width) [x, top, tallest] = [0, top - tallest - gap, 0];
    piece.dx = x - piece.box.minX;
    piece.dy = top - piece.box.maxY;
    x += widthOf(piece.box) + gap;
    tallest = Math.max(tallest, heightOf(piece.box));
  }
  return boxAround(pieces.flatMap(({ box, dx, dy }) => cornersOf(moved(box, dx, dy))));
}

/**
 * Puts floors in columns, and the stairs in one block after them.
 * @param {Tile[]} floors @param {Tile[]} stairs @param {number} columns @param {number} gap
 */
function arrange(floors, stairs, columns, gap) {
  const pitch = Math.max(...[...floors, ...stairs].map(({ box }) => widthOf(box))) + gap;
  const freeColumns = columns - (floors.length % columns);
  const block = { box: shelve(stairs, freeColumns * pitch - gap, gap), dx: 0, dy: 0 };
  const box = shelve(stairs.length ? [...floors, block] : floors, columns * pitch - gap / 2, gap);
  for (const stair of stairs) {
    stair.dx += block.dx;
    stair.dy += block.dy;
  }
  return box;
}

export class Layout {
  /** @param {Description} description @param {number[]} shown @param {{width: number, height: number}} screen */
  constructor(description, shown, screen) {
    this.description = description;
    /** @type {Tile[]} */
    this.tiles = shown.map((floor) => {
      const { name, wkt } = description.floors[floor];
      const rings = readLines(wkt);
      return { floor, name, rings, box: boxAround(rings.flat()), dx: 0, dy: 0 };
    });
    /** @type {(Tile | undefined)[]} */
    this.byFloor = description.floors.map((_, floor) => this.tiles.find((tile) => tile.floor === floor));

    const stairs = this.tiles.filter(({ floor }) => description.floors[floor].stair);
    const floors = this.tiles.filter((tile) => !stairs.includes(tile));
    /** @param {Box} box */
    const metresPerPixel = (box) => Math.max(widthOf(box) / screen.width, heightOf(box) / screen.height);
    const [best] = this.tiles.map((_, index) => {
      const columns = index + 1;
      const gap = 1.25 * GAP_PX * metresPerPixel(arrange(floors, stairs, columns, 1)); // Gaps shrink the scale.
      return { columns, gap, size: metresPerPixel(arrange(floors, stairs, columns, gap)) };
    }).sort((a, b) => a.size - b.size);
    this.box = arrange(floors, stairs, best.columns, best.gap);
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
