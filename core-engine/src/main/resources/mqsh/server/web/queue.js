// The Messages tab: what waits in a queue. Only Take, Purge and Delete change anything, and each asks first.
import { Refusal, ask, broker, failureWords, poll, request } from './broker.js';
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
  byId('pages').hidden = byId('purge').hidden = byId('delete').hidden = true;
}

export function lookAt(name) {
  [queue, page] = [name, 0];
  forget();
  fill(byId('taken'));
  say(byId('depth'), '');
  say(byId('queue-outcome'), '');
  refresh();
}

/** Names the very queue that was seen, whatever is chosen or declared later. */
const targetOf = look => ({ vhost: broker.vhost, queue: look.name, identity: look.identity });

/** Gives the failure, if there is one. */
async function change(path, query, maybe, words) {
  say(byId('queue-outcome'), 'Waiting for the broker…', 'muted');
  try {
    say(byId('queue-outcome'), words(await ask(path, query)), 'good');
    return null;
  } catch (failure) {
    say(byId('queue-outcome'), visible(failureWords(failure, maybe)), 'fault');
    return failure;
  } finally {
    refresh();
  }
}

/** What is taken, or may have been, can still be read and saved here in full. */
async function take(row, target) {
  if (!await agrees(`Take this message out of '${visible(target.queue)}'? No consumer will get it.`, 'Take')) {
    return;
  }
  try {
    await row.loadWholeBody();
  } catch (failure) {
    say(byId('queue-outcome'), visible(failureWords(failure, 'Nothing was taken')), 'fault');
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
}

function newRow(message, look) {
  const target = { ...targetOf(look), id: message.id };
  const row = new MessageRow(message, {
    wholeBody: async () => new Uint8Array(await (await request('body', target)).arrayBuffer()),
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
  byId('delete').hidden = false;
  byId('purge').hidden = look.stream;
  byId('purge').disabled = !look.ready;
  byId('pages').hidden = !look.last_page;
  byId('first').disabled = byId('previous').disabled = !page;
  byId('next').disabled = byId('last').disabled = page === look.last_page;
  setText(byId('range'), `${grouped(look.skipped + 1)}–${grouped(look.skipped + rows.size)}`);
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

const turns = { first: () => 0, previous: () => page - 1, next: () => page + 1, last: () => latest.last_page };
Object.entries(turns).forEach(([id, turn]) => byId(id).addEventListener('click', () => {
  page = Math.max(0, turn());
  refresh();
}));

byId('purge').addEventListener('click', async () => {
  const [{ name, ready }, target] = [latest, targetOf(latest)];
  if (await agrees(`Purge '${visible(name)}'? This destroys ${counted(ready, 'ready message')}, and any that arrive meanwhile.`, 'Purge')) {
    change('purge', { ...target, force: true }, 'It may have been purged', ({ removed }) => `Purged ${counted(removed, 'message')}.`);
  }
});

byId('delete').addEventListener('click', async () => {
  const [{ name, holds, consumers }, target] = [latest, targetOf(latest)];
  const loss = (holds ? `This destroys ${counted(holds, 'message')}, and any that arrive meanwhile.` : 'It is empty.')
    + (consumers ? ` It has ${counted(consumers, 'consumer')}.` : '');
  if (await agrees(`Delete the queue '${visible(name)}'? ${loss}`, 'Delete')) {
    change('delete', { ...target, force: holds > 0 }, 'It may have been deleted', ({ removed }) => `Deleted, with ${counted(removed, 'message')}.`);
  }
});
