// The platform: its worlds, containers, agents and directory.
import { badge, byId, input, listFacts, make, offer, select, write } from '../dom.js';
import { clock, count } from '../format.js';
import { hideNotice, showFailure } from '../notices.js';
import { Poll } from '../poll.js';
import { get } from '../server.js';
import { followConversations } from './conversations.js';
import { showTable } from './table.js';

const POLL_MS = 2000;

/** @param {Platform} platform @param {(world: string) => string} addressOf */
function showOverview({ name, version, backend, threads, worlds, containers }, addressOf) {
  const agents = containers
    .reduce((sum, each) => sum + each.initiated + each.active + each.suspended + each.waiting, 0);
  write(byId('platform-name'), name);
  write(byId('platform-about'), `Muster ${version} · ${backend} · ${threads} ${threads === 1 ? 'thread' : 'threads'}`);
  listFacts(byId('platform-figures'), [
    ['Worlds', count(worlds.length)], ['Containers', count(containers.length)], ['Agents', count(agents)],
  ]);
  showTable('worlds', worlds, (world) => [
    Object.assign(make('a', '', world.name), { href: addressOf(world.name) }),
    badge(world.status === 'stopped' ? 'paused' : world.status),
    clock(world.time_s), count(world.agents), count(world.arrived),
  ], worlds.length ? '' : 'No world yet. Create one with: muster world create drill scenario.yaml');
  showTable('containers', containers, (each) => [
    each.name, each.kind || each.type, ...[each.active, each.waiting, each.suspended, each.initiated].map(count),
  ], '');
  offer(select('agent-container'), [['', 'Any container'], ...containers.map((each) => [each.name, each.name])]);
}

async function pullAgents() {
  const [q, state, container] = [input('agent-search'), select('agent-state'), select('agent-container')]
    .map(({ value }) => value || undefined);
  /** @type {AgentList} */
  const { agents, more } = await get('agents', { q, state, container });
  let note = more ? `The first ${count(agents.length)}. Search to find others.` : '';
  if (agents.length === 0) note = 'No agent matches. Try a shorter part of the name, or any state.';
  showTable('agents', agents, (agent) => [
    agent.name, badge(agent.state), agent.kind, agent.container, agent.ownership,
  ], note);
  return POLL_MS;
}

async function pullDirectory() {
  /** @type {Directory} */
  const { entries, more } = await get('directory');
  const offers = entries
    .flatMap(({ name, services }) => (services.length ? services : [null]).map((service) => ({ name, service })));
  let note = more ? 'There are more. Find them with: muster df search' : '';
  if (offers.length === 0) note = 'No service is on offer. Those that agents register with the DF appear here.';
  showTable('directory', offers, ({ name, service }) => (service ? [
    name, service.name, service.type, service.protocols.join(', '),
    service.properties.map((property) => `${property.name}: ${property.value}`).join(', '),
  ] : [name, '', '', '', '']), note);
  return POLL_MS;
}

/** @param {AbortSignal} until @param {(world: string) => string} addressOf */
export function openPlatform(until, addressOf) {
  const agents = new Poll(until, pullAgents);
  byId('agent-filters').oninput = () => agents.wake();
  followConversations(until);
  return new Poll(until, async () => {
    /** @type {Platform} */
    const platform = await get('platform');
    if (until.aborted) return 0;
    showOverview(platform, addressOf);
    byId('platform').hidden = false;
    hideNotice();
    return pullDirectory();
  }, showFailure);
}
