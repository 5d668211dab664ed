// Requests to the broker, and what they show of its state. The login is kept in memory only.

const SILENT_MILLIS = 3000;
const LONGEST_PAUSE_MILLIS = 2000;

/** The broker answered, and said no. Any other failure leaves the outcome unknown. */
export class Refusal extends Error {}

export const broker = {
  vhost: null,
  /** 'connecting', 'answering', 'silent', 'unreachable' or 'refused'. */
  state: 'connecting',
  onChange: () => {},
};

let headers = {};

export const base64 = bytes => btoa(Array.from(bytes, byte => String.fromCharCode(byte)).join(''));

export const fromBase64 = text => Uint8Array.from(atob(text), character => character.charCodeAt(0));

export function logIn(user, password) {
  broker.state = 'connecting';
  headers = { authorization: `Basic ${base64(new TextEncoder().encode(`${user}:${password}`))}` };
}

/** Uses a login in the page's URL, such as `mqsh local url --protocol http` prints. */
export function logInFromUrl() {
  const { username, password } = new URL(document.URL);
  const unescaped = text => new URLSearchParams(`text=${text.replace(/[+&]/g, encodeURIComponent)}`).get('text');
  if (username) {
    logIn(unescaped(username), unescaped(password));
  }
}

export const hasLoggedIn = () => 'authorization' in headers;

function enter(state) {
  broker.state = state;
  broker.onChange();
}

export async function request(path, query = {}, options = {}) {
  const silence = setTimeout(() => broker.state === 'unreachable' || enter('silent'), SILENT_MILLIS);
  // A relative URL would inherit a login from the page's own URL, and fetch refuses such a URL.
  const url = `${location.origin}/page/${path}?${new URLSearchParams({ vhost: broker.vhost, ...query })}`;
  const login = headers;
  const response = await fetch(url, { method: 'POST', headers, credentials: 'omit', ...options }).catch(() => null);
  clearTimeout(silence);
  if (login === headers) {
    enter(!response ? 'unreachable' : response.status === 401 ? 'refused' : 'answering');
  }
  if (response?.ok) {
    return response;
  }
  const reason = response ? (await response.json().catch(() => ({}))).reason ?? response.statusText : 'no answer came';
  throw response?.status < 500 ? new Refusal(reason) : new Error(reason);
}

export const ask = async (path, query, body) => (await request(path, query, { body: body && JSON.stringify(body) })).json();

/** `maybe` says what may have happened, for a failure that is not a refusal. */
export const failureWords = (failure, maybe) =>
  failure instanceof Refusal ? `Refused: ${failure.message}.` : `${maybe}: ${failure.message}.`;

/**
 * Runs `work` again and again, one at a time, and less often where it takes long. It is given a function that tells
 * whether its result is still wanted. Calling the returned function runs it now, and discards the result of a run in progress.
 */
export function poll(millis, work) {
  let timer;
  let running = false;
  let outdated = false;
  async function run() {
    clearTimeout(timer);
    if (running) {
      outdated = true;
      return;
    }
    [running, outdated] = [true, false];
    const start = performance.now();
    try {
      await work(() => !outdated);
    } finally {
      running = false;
      timer = setTimeout(run, outdated ? 0 : Math.min(LONGEST_PAUSE_MILLIS, Math.max(millis, 2 * (performance.now() - start))));
    }
  }
  return run;
}
