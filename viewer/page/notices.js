// What the page says when it has nothing to show, or something went wrong.
import { byId, write } from './dom.js';
import { sentence } from './format.js';

const TOAST_MS = 6000;
let toastTimer = 0;

/** @param {string} title @param {string} advice @param {string} [command] */
export function showNotice(title, advice, command = '') {
  write(byId('notice-title'), title);
  write(byId('notice-advice'), advice);
  write(byId('notice-command'), command);
  byId('notice').hidden = false;
}

export function hideNotice() {
  byId('notice').hidden = true;
}

/** @param {import('./server.js').Failure} failure */
export function showFailure(failure) {
  if (failure.status === 0) {
    showNotice('Disconnected', `${failure.message} This page keeps trying. If you start it again on another port,
      open the address that it prints.`);
  } else if (failure.status === 401) {
    showNotice('This needs the token', 'Ask whoever runs this daemon for it, and add it to the address.',
      `${location.origin}/#token=TOKEN`);
  } else if (failure.status === 404) {
    showNotice('Not here any more', `${sentence(failure.message)} Choose another world above, or create it again.`);
  } else {
    showNotice('Waiting for Muster', `${sentence(failure.message)} This page keeps trying.`);
  }
}

/**
 * Says for a moment what became of a command.
 * @param {string} clause
 */
export function toast(clause) {
  write(byId('toast'), sentence(clause));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => write(byId('toast'), ''), TOAST_MS);
}
