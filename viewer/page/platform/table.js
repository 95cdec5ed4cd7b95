import { byId, fill, make, typed, write } from '../dom.js';

/**
 * Fills the table `id`, whose headings say how each column is set, and the note `id-note` below it.
 * @template T
 * @param {string} id @param {T[]} items @param {(item: T) => (Node | string)[]} cellsOf
 * @param {string} note
 */
export function showTable(id, items, cellsOf, note) {
  const table = typed(id, HTMLTableElement);
  const headings = table.rows[0].cells;
  fill(table.tBodies[0], items, (item) => {
    const cells = cellsOf(item).map((cell, column) => make('td', headings[column].className, cell || '–'));
    return make('tr', '', ...cells);
  });
  table.hidden = items.length === 0;
  write(byId(`${id}-note`), note);
}
