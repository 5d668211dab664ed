// The Messages tab: what waits in a queue. Only Take and Purge change anything, and both ask first.
import { Refusal, ask, broker, failureWords, poll, request } from './broker.js';
import { change, showOutcome } from './changes.js';
import { agrees, byId, say } from './controls.js';
import { button, counted, fill, grouped, setText, visible } from './dom.js';
import { MessageRow } from './message.js';

const LOOK_MILLIS = 500;

let queue = null;
let page = 0;
let latest = null;
let rows = new Map();

function forget() {
  [latest, rows] = [null, new Map()];
  fill(byId('waiting'));
  setText(byId('queue-note'), '');
  byId('pages').hidden = byId('purge').hidden = true;
}

export function lookAt(name) {
  [queue, page] = [name, 0];
  forget();
  fill(byId('taken'));
  say(byId('depth'), '');
  refresh();
}

/** Names the queue that the user saw, even if another one is chosen or declared later. */
const targetOf = look => ({ vhost: broker.vhost, queue: look.name, identity: look.identity });

/** Loads the whole body first, so that the user can still read and download a message that is gone from the broker. */
async function take(row, target) {
  if (!await agrees(`Take this message out of '${visible(target.queue)}'?\nNo consumer will get it.`, 'Take')) {
    return;
  }
  try {
    await row.loadWholeBody();
  } catch (failure) {
    showOutcome(failureWords(failure, 'Nothing was taken'), 'fault');
    return;
  }
  const failure = await change('take', target, 'It may have been taken', () => 'Taken. You can read and download it until you leave this queue.');
  if (!(failure instanceof Refusal)) {
    rows = new Map([...rows].filter(([, other]) => other !== row));
    row.setLead(failure ? 'Perhaps taken' : 'Taken');
    row.element.querySelector('.take')?.remove();
    byId('taken').append(row.element);
    row.element.querySelector('summary').focus();
  }
  refresh();
}

function newRow(message, look) {
  const target = { ...targetOf(look), id: message.id };
  const row = new MessageRow(message, {
    loadBody: async () => ({
      bytes: new Uint8Array(await (await request('body', target)).arrayBuffer()),
      decoded: await ask('decoded', target),
    }),
    action: !look.stream && button('Take…', () => take(row, target), { class: 'take danger' }),
  });
  return row;
}

/** Rows that stay are not moved, so they keep the focus and what is selected in them. */
function showRows(look) {
  const old = look.identity === latest?.identity ? rows : new Map();
  const known = look.messages.filter(message => old.has(message.id) || 'body' in message);
  const fresh = new Map(known.map(message => [message.id, old.get(message.id) ?? newRow(message, look)]));
  rows.forEach((row, id) => fresh.get(id) === row || row.element.remove());
  rows = fresh;
  const list = byId('waiting');
  [...rows].forEach(([id, row], index) => {
    row.setLead(look.stream ? `@${id}` : String(look.skipped + index + 1));
    if (list.children[index] !== row.element) {
      list.insertBefore(row.element, list.children[index] ?? null);
    }
  });
}

function show(look) {
  showRows(look);
  [latest, page] = [look, look.page];
  const held = look.stream ? `${counted(look.ready, 'message')} kept`
    : `${grouped(look.ready)} ready, ${grouped(look.unacknowledged)} unacknowledged`;
  say(byId('depth'), `${held}, ${counted(look.consumers, 'consumer')}`);
  byId('purge').hidden = look.stream;
  byId('purge').disabled = !look.ready;
  byId('pages').hidden = !look.last_page;
  // A disabled button would lose the keyboard's focus.
  byId('first').ariaDisabled = byId('previous').ariaDisabled = !page;
  byId('next').ariaDisabled = byId('last').ariaDisabled = page === look.last_page;
  setText(byId('page-count'), `of ${grouped(look.last_page + 1)}`);
  if (document.activeElement !== byId('page-number')) {
    byId('page-number').value = page + 1;
  }
  setText(byId('queue-note'), (look.ready ? 'Looking leaves the messages as they are.' : 'No message waits.')
    + (look.consumers && !look.stream ? ' To see what its consumers get, open Traffic.' : ''));
}

const refresh = poll(LOOK_MILLIS, async isWanted => {
  if (queue !== null && broker.vhost !== null) {
    const look = await ask('look', { queue, page, identity: latest?.identity ?? '', known: [...rows.keys()].join() }).catch(failure => failure);
    if (isWanted() && look instanceof Refusal) {
      forget();
      say(byId('depth'), visible(look.message), 'fault');
    } else if (isWanted() && !(look instanceof Error)) {
      show(look);
    }
  }
});

const turns = { first: () => 0, previous: () => page - 1, next: () => page + 1, last: () => Infinity };

function turnTo(wanted) {
  page = Math.max(0, Math.min(wanted, latest?.last_page ?? 0));
  refresh();
}

Object.entries(turns).forEach(([id, turn]) => byId(id).addEventListener('click', () => turnTo(turn())));
byId('page-number').addEventListener('change', event => turnTo(Math.trunc(event.target.valueAsNumber || 1) - 1));

byId('purge').addEventListener('click', async () => {
  const [{ name, ready }, target] = [latest, targetOf(latest)];
  if (await agrees(`Purge '${visible(name)}'?\nThis destroys ${counted(ready, 'ready message')}, and any that arrive meanwhile.`, 'Purge')) {
    await change('purge', target, 'It may have been purged', ({ purged }) => `Purged ${counted(purged, 'message')}.`);
    refresh();
  }
});
