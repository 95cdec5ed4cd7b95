// The bar under the plan. It commands a live world, and plays a replay.
import { button, byId, input, offer, select, write } from '../../dom.js';
import { clock } from '../../format.js';
import { toast } from '../../notices.js';

/** @typedef {import('../view.js').WorldView} WorldView */

const SPEEDS = [0.25, 0.5, 1, 2, 4, 8, 16];
const LONGEST_LEAP_MS = 1000; // A replay waits for a tab that was hidden.

/** @param {number[]} speeds */
function offerSpeeds(speeds) {
  offer(select('speed'), speeds.map((speed) => [String(speed), speed ? `${speed}×` : 'Flat out']));
}

/** @param {boolean} isReplay */
function arrange(isReplay) {
  byId('timeline').hidden = !isReplay;
  button('alarm').hidden = isReplay;
  for (const id of ['status', 'hint', 'over']) byId(id).hidden = true;
  for (const id of ['play', 'step', 'speed']) byId(id).toggleAttribute('disabled', !isReplay);
  offerSpeeds(isReplay ? SPEEDS : [...SPEEDS, 0]);
  select('speed').value = '1';
}

/** @param {boolean} isMoving @param {string} verb */
function showPlay(isMoving, verb) {
  button('play').classList.toggle('moving', isMoving);
  write(byId('play-label'), isMoving ? 'Pause' : verb);
}

export class LiveControls {
  /** @param {WorldView} view */
  constructor(view) {
    this.isMoving = false;
    this.worldSpeed = NaN;
    arrange(false);
    const run = () => view.command('run', { speed: select('speed').value });
    button('play').onclick = () => (this.isMoving ? view.command('pause') : run());
    button('step').onclick = () => view.command('step');
    button('alarm').onclick = async () => {
      if (await view.command('alarm') && !this.isMoving) toast('The alarm sounds with the next step.');
    };
    select('speed').onchange = () => this.isMoving && run();
  }

  /** The world keeps its own time. */
  advance() {
    return undefined;
  }

  /** @param {FrameHead} head @param {Session} session */
  show({ status, speed, alarm_s: alarm }, { may_command: mayCommand, is_over: isOver, replay }) {
    this.isMoving = status === 'running';
    if (this.isMoving && speed !== this.worldSpeed) {
      offerSpeeds([...new Set([...SPEEDS, speed || 1])].sort((a, b) => a - b).concat(0));
      select('speed').value = String(speed);
    }
    this.worldSpeed = this.isMoving ? speed : NaN;
    showPlay(this.isMoving, 'Run');
    button('play').disabled = !mayCommand;
    select('speed').disabled = !mayCommand;
    button('step').disabled = !mayCommand || this.isMoving;
    button('alarm').disabled = !mayCommand || alarm !== null;
    write(byId('status'), status === 'stopped' && !isOver ? 'paused' : status);
    Object.assign(byId('status'), { className: `badge ${status}`, hidden: false });
    byId('hint').hidden = mayCommand || isOver;
    byId('over').hidden = !isOver;
    byId('to-replay').hidden = replay === null;
  }
}

export class ReplayControls {
  /** @param {WorldView} view */
  constructor(view) {
    this.view = view;
    this.time = 0;
    this.duration = 0;
    this.isMoving = !matchMedia('(prefers-reduced-motion: reduce)').matches;
    this.advancedAt = NaN;
    arrange(true);
    button('play').onclick = () => {
      this.isMoving = !this.isMoving;
      this.seek(this.isMoving && this.time >= this.duration ? 0 : this.time);
    };
    button('step').onclick = () => {
      const fps = view.layout ? view.layout.description.fps : 1;
      this.isMoving = false;
      this.seek((Math.floor(this.time * fps + 1e-6) + 1) / fps);
    };
    input('time').oninput = () => this.seek(input('time').valueAsNumber);
    select('speed').onchange = null;
  }

  /** @param {number} time */
  seek(time) {
    this.time = Math.min(time, this.duration);
    this.advancedAt = NaN;
    this.view.frames.wake();
  }

  /**
   * The time to show next.
   * @param {Description} description
   */
  advance(description) {
    const now = performance.now();
    this.duration = description.duration_s || 0;
    if (this.isMoving) {
      const elapsed = Math.min(now - this.advancedAt || 0, LONGEST_LEAP_MS) / 1000;
      this.time = Math.min(this.time + elapsed * Number(select('speed').value), this.duration);
      this.isMoving = this.time < this.duration;
    }
    this.advancedAt = now;
    return this.time;
  }

  show() {
    const slider = input('time');
    showPlay(this.isMoving, 'Play');
    slider.max = String(Math.ceil(this.duration * 10) / 10);
    slider.valueAsNumber = this.time;
    slider.ariaValueText = clock(this.time);
    write(byId('duration'), clock(this.duration));
  }
}
