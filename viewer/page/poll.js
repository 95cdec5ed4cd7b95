import { asFailure } from './server.js';

const RETRY_MS = 1000;

/** @returns {Promise<number>} */
export const nextPaint = () => new Promise((resolve) => requestAnimationFrame(resolve));

/**
 * Repeats a task, one at a time. A hidden tab is not painted, so it asks the server for nothing.
 * The task returns the least milliseconds from its start to the next.
 */
export class Poll {
  /**
   * @param {AbortSignal} until @param {() => Promise<number>} task
   * @param {(failure: import('./server.js').Failure) => void} [onFailure]
   */
  constructor(until, task, onFailure) {
    /** Repeats the task as soon as it may. */
    this.wake = () => {};
    this.repeat(until, task, onFailure);
  }

  /**
   * @param {AbortSignal} until @param {() => Promise<number>} task
   * @param {(failure: import('./server.js').Failure) => void} [onFailure]
   */
  async repeat(until, task, onFailure) {
    for (await nextPaint(); !until.aborted; await nextPaint()) {
      const woken = new Promise((resolve) => { this.wake = () => resolve(null); });
      const start = performance.now();
      let period = RETRY_MS;
      try {
        period = await task();
      } catch (error) {
        const failure = asFailure(error);
        if (onFailure && !until.aborted) onFailure(failure);
      }
      const rest = start + period - performance.now();
      await Promise.race([woken, new Promise((resolve) => setTimeout(resolve, rest))]);
    }
  }
}
