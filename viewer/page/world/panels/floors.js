// Chooses a floor, a stair or all of them, and says how many people are on each.
import { byId, make, write } from '../../dom.js';
import { count } from '../../format.js';

export class Floors {
  /** @param {Description} description @param {() => void} onChoice */
  constructor({ floors }, onChoice) {
    const all = floors.map((_, index) => index);
    const downwards = [...all].sort((a, b) => floors[b].level_m - floors[a].level_m);
    const levels = downwards.filter((index) => !floors[index].stair);
    const stairs = all.filter((index) => floors[index].stair);

    /** @type {(name: string, shown: number[]) => {shown: number[], heads: HTMLElement, element: HTMLElement}} */
    const choiceOf = (name, shown) => {
      const heads = make('small', '');
      const element = make('button', 'choice', make('span', 'name', name), heads);
      element.title = name;
      element.onclick = () => this.choose(this.choices.findIndex((choice) => choice.element === element));
      return { shown, heads, element };
    };
    this.choices = [
      choiceOf('All', [...levels, ...stairs]),
      ...[...levels, ...stairs].map((index) => choiceOf(floors[index].name, [index])),
    ];
    this.stairs = stairs;
    this.chosen = 0;
    this.onChoice = onChoice;
    const elements = this.choices.map(({ element }) => element);
    byId('floors').replaceChildren(...elements.slice(0, 1 + levels.length));
    byId('flights').replaceChildren(...elements.slice(1 + levels.length));
    byId('flights-panel').hidden = stairs.length === 0;
    byId('floors-panel').hidden = floors.length === 1;
  }

  get shown() {
    return this.choices[this.chosen].shown;
  }

  /** @param {number} choice */
  choose(choice) {
    if (!this.choices[choice]) return;
    this.chosen = choice;
    this.onChoice();
  }

  /** @param {FrameHead} head */
  show(head) {
    const peopleOn = (/** @type {number[]} */ some) => count(some.reduce((sum, on) => sum + head.by_floor[on], 0));
    write(byId('on-stairs'), peopleOn(this.stairs));
    this.choices.forEach(({ shown, heads, element }, choice) => {
      write(heads, peopleOn(shown));
      element.ariaPressed = String(choice === this.chosen);
    });
  }
}
