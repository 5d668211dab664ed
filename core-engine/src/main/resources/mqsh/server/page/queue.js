// The Messages tab: what waits in a queue. Only Take and Purge change anything, and both ask first.
import { Refusal, ask, broker, failureWords, poll, request } from './broker.js';
import { change, showOutcome } from './changes.js';
import { agrees, byId, say } from './controls.js';
import { button, counted, fill, grouped, setText, visible } from './dom.js';
import { MessageRow } from './message.js';

const BROWSE_MILLIS = 500;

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

export function browse(name) {
  [queue, page] = [name, 0];
  forget();
  fill(byId('taken'));
  say(byId('depth'), '');
  refresh();
}

/** Names the queue that the user saw, even if another one is chosen or declared later. */
const targetOf = listing => ({ vhost: broker.vhost, queue: listing.name, identity: listing.identity });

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

function newRow(message, listing) {
  const target = { ...targetOf(listing), id: message.id };
  const row = new MessageRow(message, {
    loadBody: async () => ({
      bytes: new Uint8Array(await (await request('body', target)).arrayBuffer()),
      decoded: await ask('decoded', target),
    }),
    action: !listing.stream && button('Take…', () => take(row, target), { class: 'take danger' }),
  });
  return row;
}

/** Rows that stay are not moved, so they keep the focus and what is selected in them. */
function showRows(listing) {
  const old = listing.identity === latest?.identity ? rows : new Map();
  const known = listing.messages.filter(message => old.has(message.id) || 'body' in message);
  const fresh = new Map(known.map(message => [message.id, old.get(message.id) ?? newRow(message, listing)]));
  rows.forEach((row, id) => fresh.get(id) === row || row.element.remove());
  rows = fresh;
  const list = byId('waiting');
  [...rows].forEach(([id, row], index) => {
    row.setLead(listing.stream ? `@${id}` : String(listing.skipped + index + 1));
    if (list.children[index] !== row.element) {
      list.insertBefore(row.element, list.children[index] ?? null);
    }
  });
}

function show(listing) {
  showRows(listing);
  [latest, page] = [listing, listing.page];
  const held = listing.stream ? `${counted(listing.ready, 'message')} kept`
    : `${grouped(listing.ready)} ready, ${grouped(listing.unacknowledged)} unacknowledged`;
  say(byId('depth'), `${held}, ${counted(listing.consumers, 'consumer')}`);
  byId('purge').hidden = listing.stream;
  byId('purge').disabled = !listing.ready;
  byId('pages').hidden = !listing.last_page;
  // A disabled button would lose the keyboard's focus.
  byId('first').ariaDisabled = byId('previous').ariaDisabled = !page;
  byId('next').ariaDisabled = byId('last').ariaDisabled = page === listing.last_page;
  setText(byId('page-count'), `of ${grouped(listing.last_page + 1)}`);
  if (document.activeElement !== byId('page-number')) {
    byId('page-number').value = page + 1;
  }
  setText(byId('queue-note'), (listing.ready ? 'Browsing leaves the messages as they are.' : 'No message waits.')
    + (listing.consumers && !listing.stream ? ' To see what its consumers get, open Traffic.' : ''));
}

const refresh = poll(BROWSE_MILLIS, async isWanted => {
  if (queue !== null && broker.vhost !== null) {
    const listing = await ask('browse', { queue, page, identity: latest?.identity ?? '', known: [...rows.keys()].join() }).catch(failure => failure);
    if (isWanted() && listing instanceof Refusal) {
      forget();
      say(byId('depth'), visible(listing.message), 'fault');
    } else if (isWanted() && !(listing instanceof Error)) {
      show(listing);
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
