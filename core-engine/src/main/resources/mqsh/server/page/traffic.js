// The Traffic tab: copies of what is published, newest first. It goes on collecting behind other tabs and while paused.
import { Refusal, ask, broker, poll, request } from './broker.js';
import { byId, say } from './controls.js';
import { counted, fill, grouped, setText, visible } from './dom.js';
import { MessageRow } from './message.js';

const TRAFFIC_MILLIS = 300;
const MAX_ROWS = 200;
const session = crypto.getRandomValues(new Uint32Array(3)).join('-');

let scope = {};
let rows = [];
let unshown = [];
let paused = false;
let tally;

/** `chosen` is a queue or an exchange, or null for all. */
export function watch(chosen) {
  scope = chosen ? { [chosen.kind]: chosen.name } : {};
  byId('pattern').hidden = !scope.exchange;
  byId('pattern').value = '';
  restart();
}

function restart() {
  tally = { watching: false, refusal: null };
  clear();
  refresh();
}

function clear() {
  [rows, unshown] = [[], []];
  tally = { ...tally, missed: 0, forbidden: 0, gap: false };
  fill(byId('passed'));
  show();
}

function note() {
  const state = paused ? `Paused, with ${counted(unshown.length, 'new message')}.`
    : !tally.watching ? '' : rows.length ? 'Watching, newest first.' : 'Watching. Nothing is taken, and no route changes.';
  const filtered = rows.filter(row => row.element.hidden).length;
  return [
    state,
    filtered && `The filter hides ${filtered}.`,
    tally.missed && `${grouped(tally.missed)} more passed and were not kept.`,
    tally.forbidden && `${counted(tally.forbidden, 'message')} that you may not read passed.`,
    tally.gap && 'The page was away for a while, and missed what passed meanwhile.',
  ].filter(Boolean).join(' ');
}

function show() {
  if (!paused) {
    for (const message of unshown.splice(0)) {
      rows.push(new MessageRow(message));
      rows.at(-1).setLead(new Date(message.time).toLocaleTimeString('en-GB'));
      byId('passed').prepend(rows.at(-1).element);
    }
    rows.splice(0, rows.length - MAX_ROWS).forEach(row => row.element.remove());
  }
  const filter = byId('filter').value.trim().toLowerCase();
  rows.forEach(row => row.element.hidden = Boolean(filter) && !row.mentions(filter));
  say(byId('traffic-note'), tally.refusal ?? note(), tally.refusal ? 'fault' : 'muted');
}

const refresh = poll(TRAFFIC_MILLIS, async isWanted => {
  const answer = broker.vhost === null ? null : await ask('traffic', { ...scope, session }).catch(failure => failure);
  if (!answer || !isWanted()) {
    return;
  }
  if (answer instanceof Error) {
    tally.refusal = answer instanceof Refusal ? visible(answer.message) : 'Not watching: no answer came.';
  } else {
    unshown.push(...answer.messages);
    tally = {
      watching: true,
      refusal: null,
      missed: tally.missed + answer.missed + unshown.splice(0, unshown.length - MAX_ROWS).length,
      forbidden: tally.forbidden + answer.forbidden,
      gap: tally.gap || (answer.began && tally.watching),
    };
  }
  show();
});

byId('pause').addEventListener('click', () => {
  paused = !paused;
  setText(byId('pause'), paused ? 'Resume' : 'Pause');
  show();
});
byId('clear').addEventListener('click', clear);
byId('filter').addEventListener('input', show);
byId('pattern').addEventListener('change', event => {
  scope = { ...scope, key: event.target.value };
  restart();
});
addEventListener('pagehide', () => request('stop', { session }, { keepalive: true }).catch(() => {}));
