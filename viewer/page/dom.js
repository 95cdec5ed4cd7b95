// Elements. Strings only ever become text nodes, so no name or message can be read as markup.

/**
 * @template {Element} T
 * @param {string} id @param {new () => T} type
 */
export function typed(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new TypeError(`#${id} is not a ${type.name}`);
  return found;
}

/** @param {string} id */
export const byId = (id) => typed(id, HTMLElement);
/** @param {string} id */
export const button = (id) => typed(id, HTMLButtonElement);
/** @param {string} id */
export const input = (id) => typed(id, HTMLInputElement);
/** @param {string} id */
export const select = (id) => typed(id, HTMLSelectElement);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {string} classes @param {(Node | string)[]} children
 */
export function make(tag, classes, ...children) {
  const element = document.createElement(tag);
  if (classes) element.className = classes;
  element.append(...children);
  return element;
}

/**
 * Leaves equal text alone, which spares the layout and screen readers.
 * @param {Element} element @param {string} text
 */
export function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @type {WeakMap<Element, string>} */
const filledFrom = new WeakMap();

/**
 * Rebuilds the children only when their data differ, so that focus and selected text last.
 * @template T
 * @param {Element} element @param {T[]} data @param {(item: T, index: number) => Node} build
 */
export function fill(element, data, build) {
  const key = JSON.stringify(data);
  if (filledFrom.get(element) === key) return;
  filledFrom.set(element, key);
  element.replaceChildren(...data.map(build));
}

/**
 * Keeps the choice if it is still on offer.
 * @param {HTMLSelectElement} menu @param {string[][]} options Values and their labels.
 */
export function offer(menu, options) {
  const chosen = menu.value;
  fill(menu, options, ([value, label]) => new Option(label, value, false, value === chosen));
}

/** @param {string} status */
export const badge = (status) => make('span', `badge ${status.replace(/\W/g, '-')}`, status);

/** @param {Element} list A <dl>. @param {string[][]} facts Terms and their values. */
export function listFacts(list, facts) {
  fill(list, facts, ([term, value]) => make('div', '', make('dt', '', term), make('dd', '', value)));
}
