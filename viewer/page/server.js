// Asks the server that sent the page, and keeps the token that lets the page command.

/** A request that failed. Its status is 0 if nothing answered. */
export class Failure extends Error {
  /** @param {number} status @param {string} message */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

export const silent = () => new Failure(0, 'Muster does not answer.');

let token = '';

/** Moves a token from the address, which people copy and show, to this tab's storage. */
export function takeToken() {
  const fragment = new URLSearchParams(location.hash.slice(1));
  const given = fragment.get('token');
  if (given !== null) {
    token = /^[\w-]+$/.test(given) ? given : '';
    fragment.delete('token');
    const rest = fragment.toString();
    history.replaceState(null, '', rest ? `#${rest}` : location.pathname);
  }
  try {
    if (token) sessionStorage.setItem('token', token);
    token = sessionStorage.getItem('token') || '';
  } catch (blocked) {
    // Without storage, the token lasts until the page is reloaded.
  }
}

/**
 * @template T
 * @param {string} method @param {string} route @param {Query} query
 * @param {(response: Response) => Promise<T>} read
 */
async function request(method, route, query, read) {
  const words = Object.entries(query)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `${name}=${encodeURIComponent(String(value))}`);
  const headers = new Headers(token ? { Authorization: `Bearer ${token}` } : {});
  let response;
  let refusal;
  try {
    response = await fetch(`/_page/${route}?${words.join('&')}`, { method, headers });
    if (response.ok) return await read(response);
    refusal = await response.json();
  } catch (cause) {
    throw silent();
  }
  throw new Failure(response.status, refusal.error);
}

/** @param {string} route @param {Query} query @returns {Promise<any>} */
export const get = (route, query = {}) => request('GET', route, query, (reply) => reply.json());

/** @param {string} route @param {Query} query */
export const getBytes = (route, query) => request('GET', route, query, (reply) => reply.arrayBuffer());

/** @param {string} route @param {Query} query */
export const post = (route, query) => request('POST', route, query, (reply) => reply.json());

/**
 * Lets a fault of the page's own through.
 * @param {unknown} error
 */
export function asFailure(error) {
  if (error instanceof Failure) return error;
  throw error;
}
