// Messages as they pass, gathered by conversation, the latest first.
import { button, byId, input, make, write } from '../dom.js';
import { count, sentence } from '../format.js';
import { Poll } from '../poll.js';
import { get } from '../server.js';

const POLL_MS = 1000;
const [MOST_CONVERSATIONS, MOST_MESSAGES, MOST_HELD] = [50, 30, 500];
const REFUSALS = ['failure', 'refuse', 'not-understood', 'reject-proposal'];

/** @param {Message} message */
function lineOf({ time_ms: time, performative, sender, receivers, content }) {
  const parties = `${sender || 'the operator'} → ${receivers.join(', ')}`;
  const act = make('span', `act ${REFUSALS.includes(performative) ? 'stalled' : ''}`, performative);
  const when = make('small', '', new Date(time).toLocaleTimeString('en-GB'));
  return make('li', '', make('div', '', act, make('span', 'parties', parties), when), make('code', '', content));
}

/** @param {Message} first */
function threadOf({ conversation_id: id, protocol }) {
  const lines = make('ol', '');
  const title = make('h3', '', id || 'No conversation id', make('small', '', protocol));
  return { lines, element: make('li', '', title, lines) };
}

/** @param {AbortSignal} until */
export function followConversations(until) {
  /** @type {Map<string, ReturnType<threadOf>>} */
  const threads = new Map();
  const list = byId('conversations');
  const hold = button('hold');
  /** @type {Message[]} */
  const held = [];
  let [last, missed, trouble] = [0, 0, ''];

  /** @param {Message} message */
  function add(message) {
    const key = message.conversation_id || JSON.stringify([message.sender, message.receivers]);
    const thread = threads.get(key) || threadOf(message);
    threads.delete(key);
    threads.set(key, thread);
    thread.lines.append(lineOf(message));
    if (thread.lines.children.length > MOST_MESSAGES) thread.lines.children[0].remove();
    list.prepend(thread.element);
    if (threads.size <= MOST_CONVERSATIONS) return;
    const [[oldest, { element }]] = threads;
    element.remove();
    threads.delete(oldest);
  }

  function filter() {
    const wanted = input('mail-search').value.toLowerCase();
    const elements = [...threads.values()].map(({ element }) => element);
    for (const element of elements) element.hidden = !String(element.textContent).toLowerCase().includes(wanted);
    let note = missed ? `${count(missed)} messages passed too fast to be shown.` : '';
    if (elements.every(({ hidden }) => hidden)) note = 'No conversation has that text.';
    if (elements.length === 0) note = 'Listening. Messages appear here as agents send them, while this page is open.';
    if (held.length > 0) note = `Held, with ${count(held.length)} more to show.`;
    write(byId('conversations-note'), trouble || note);
  }

  function release() {
    if (hold.ariaPressed !== 'true') held.splice(0).forEach(add);
    filter();
  }

  /** @param {Mail} mail */
  function take(mail) {
    if (last > 0) missed += mail.missed;
    last = mail.last;
    trouble = '';
    held.push(...mail.messages);
    missed += held.splice(0, held.length - MOST_HELD).length;
    release();
  }

  list.replaceChildren();
  filter();
  input('mail-search').oninput = filter;
  hold.ariaPressed = 'false';
  hold.onclick = () => {
    hold.ariaPressed = String(hold.ariaPressed !== 'true');
    release();
  };
  // It asks even while the list is held, since the server listens only while it is asked.
  return new Poll(until, async () => {
    const mail = await get('messages', { after: last });
    if (!until.aborted) take(mail);
    return POLL_MS;
  }, (failure) => {
    if (failure.status === 0) last = 0; // The next server counts anew.
    trouble = sentence(failure.message);
    filter();
  });
}
