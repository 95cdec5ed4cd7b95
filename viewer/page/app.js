// Follows the session, and opens the view that the address names: #world=NAME, #replay or #platform.
import { byId, offer, select, typed, write } from './dom.js';
import { showFailure, showNotice } from './notices.js';
import { openPlatform } from './platform/view.js';
import { Poll } from './poll.js';
import { get, silent, takeToken } from './server.js';
import { Stage } from './world/draw/stage.js';
import { WorldView } from './world/view.js';

const SESSION_MS = 2000;
const SILENCE_MS = 15000; // After so long, a server that hangs is taken to be gone.
const REPLAY = '#replay';
const PLATFORM = '#platform';

const stage = new Stage();
const sources = select('source');
let shown = { address: '?', closer: new AbortController(), world: /** @type {WorldView?} */ (null) };

/** @param {string} name */
const addressOf = (name) => `#${new URLSearchParams({ world: name })}`;

/** @param {string} address @param {string} title */
function open(address, title) {
  if (address === shown.address) return;
  shown.closer.abort();
  shown = { address, closer: new AbortController(), world: null };
  document.title = `${title} · Muster`;
  byId('world').hidden = true;
  byId('platform').hidden = true;
  byId('to-world').ariaCurrent = address === PLATFORM ? null : 'page';
  byId('to-platform').ariaCurrent = address === PLATFORM ? 'page' : null;
  if (!address) return;

  showNotice('Loading…', 'A large plan can take a few seconds.');
  const world = new URLSearchParams(address.slice(1)).get('world');
  if (address === PLATFORM) openPlatform(shown.closer.signal, addressOf);
  else shown.world = new WorldView(world === null ? { replay: 1 } : { world }, stage, shown.closer.signal);
}

/** @param {Session} session @param {string[]} worlds */
function route(session, worlds) {
  // A run offers its own world, and not the one that its replay sets up for paths.
  const options = worlds
    .filter((name) => session.world === null || name === session.world || addressOf(name) === location.hash)
    .map((name) => [addressOf(name), name]);
  if (session.replay !== null) options.push([REPLAY, `Replay of ${session.replay}`]);
  offer(sources, options);
  sources.hidden = options.length === 0;
  byId('to-platform').hidden = !session.live;
  write(byId('release'), session.release);

  if (location.hash === PLATFORM && session.live) {
    open(PLATFORM, 'Platform');
    return;
  }
  // A world that is gone stays open, to say so, rather than give way to another unasked.
  const wishes = [location.hash, session.world === null ? '' : addressOf(session.world), sources.value];
  const wish = wishes.find((address) => options.some(([value]) => value === address));
  if (shown.world && location.hash === shown.address && wish !== shown.address) {
    sources.value = '';
  } else if (wish) {
    sources.value = wish;
    typed('to-world', HTMLAnchorElement).href = wish;
    history.replaceState(null, '', wish);
    open(wish, sources.selectedOptions[0].text);
  } else {
    open('', 'No world');
    showNotice('No world yet', 'Create one, and it appears here.', 'muster world create drill scenario.yaml');
  }
  if (shown.world) shown.world.admit(session);
}

takeToken();
const sessions = new Poll(new AbortController().signal, async () => {
  const silence = setTimeout(() => showFailure(silent()), SILENCE_MS);
  /** @type {Session} */
  const session = await get('session').finally(() => clearTimeout(silence));
  /** @type {Platform?} */
  const platform = session.live ? await get('platform') : null;
  route(session, platform ? platform.worlds.map((world) => world.name) : []);
  return SESSION_MS;
}, showFailure);

sources.onchange = () => { location.hash = sources.value; };
window.onhashchange = () => {
  takeToken();
  sessions.wake();
};
