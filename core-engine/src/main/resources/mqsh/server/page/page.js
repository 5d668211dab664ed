// Starts the page, and keeps its status, its topology and its panel in step with the broker and the address.
import { listBindingsOf } from './bindings.js';
import { Refusal, ask, broker, hasLoggedIn, logIn, logInFromUrl, poll } from './broker.js';
import { remove, showOutcome } from './changes.js';
import { byId, onSubmit, say } from './controls.js';
import { button, counted, fill, grouped, html, setText, visible } from './dom.js';
import { Explorer, goTo, place } from './explorer.js';
import { browse } from './queue.js';
import { addressTo, suggest } from './send.js';
import { isShown, showTab } from './tabs.js';
import { watch } from './traffic.js';

const STATE_MILLIS = 1000;

let account = null;
let usualVhost = null;
let refusal = null;
let version = '';
let counts = new Map();
let wasRefused = false;

const compact = new Intl.NumberFormat('en', { notation: 'compact' }).format;
const brief = number => number < 10000 ? grouped(number) : compact(number);

const explorer = new Explorer(byId('topology'), name => {
  const { ready = 0, unacknowledged = 0, consumers = 0 } = counts.get(name) ?? {};
  const state = explorer.find('queue', name)?.detail.startsWith('stream') ? 'kept' : 'ready';
  return {
    messages: ready + unacknowledged ? `${brief(ready)} ${state}${unacknowledged ? ` +${brief(unacknowledged)}` : ''}` : 'empty',
    consumers: counted(consumers, 'consumer'),
    busy: ready + unacknowledged > 0,
  };
});

// Without it, the keyboard would reach the tabs only after every box of the topology.
byId('scope').append(button('Skip to the tabs', () => byId('tabs').querySelector('[aria-selected=true]').focus(), { id: 'skip' }));

function showLoginForm(shown) {
  byId('login').hidden = !shown;
  byId('account').setAttribute('aria-expanded', shown);
  if (shown) {
    byId('login').elements.user.focus();
  }
}

function statusWords() {
  switch (broker.state) {
    case 'silent': return ['The broker does not answer. What is shown may be old.', 'warn'];
    case 'unreachable': return ['The broker cannot be reached. Trying again…', 'fault'];
    case 'refused': return [hasLoggedIn() ? 'The login was refused.' : 'This broker needs a login.', 'fault'];
    default:
      return !account ? ['Connecting…', 'muted']
        : refusal ? [visible(refusal), 'fault']
          : account.alarm ? [`Connected as ${visible(account.user)}. Publishers are blocked: ${account.alarm}`, 'warn']
            : [`Connected as ${visible(account.user)}`, 'good'];
  }
}

broker.onChange = () => {
  say(byId('status'), ...statusWords());
  document.body.classList.toggle('stale', broker.state !== 'answering');
  if (broker.state === 'refused' && !wasRefused) {
    showLoginForm(true);
  }
  wasRefused = broker.state === 'refused';
};

/** The queue or exchange that the address names, or null. */
function opened() {
  const { chosen } = place();
  return ['queue', 'exchange'].includes(chosen?.kind) ? chosen : null;
}

function showHeading() {
  const open = opened();
  const node = open && explorer.find(open.kind, open.name);
  const isBuiltIn = open?.kind === 'exchange' && /^(amq\.|$)/.test(open.name);
  // Without the topology, the page cannot tell whether it exists.
  const mayExist = node ? !node.missing : !version;
  const canDelete = Boolean(open) && !isBuiltIn && mayExist;
  if (!canDelete && document.activeElement === byId('delete')) {
    byId('chosen').focus();
  }
  byId('delete').hidden = !canDelete;
  const name = open ? visible(open.name) || '(default)' : 'All exchanges';
  fill(byId('chosen'), name, open && html('small', {}, node?.detail ?? (isBuiltIn || mayExist ? open.kind : `missing ${open.kind}`)));
  document.title = open ? `${name} · mqsh` : 'mqsh';
}

function openChosen() {
  const open = opened();
  const isQueue = open?.kind === 'queue';
  byId('tab-queue').hidden = !isQueue;
  byId('tab-bindings').hidden = !open;
  showHeading();
  showOutcome('');
  showTab(open && isShown('bindings') ? 'bindings' : isQueue ? 'queue' : isShown('send') ? 'send' : 'traffic');
  browse(isQueue ? open.name : null);
  watch(open);
  listBindingsOf(open);
  addressTo(open);
}

/** Discards what is shown, after a change of the virtual host or the user. */
function startOver(vhost) {
  [broker.vhost, version, counts] = [vhost, '', new Map()];
  explorer.showNothing('');
  openChosen();
}

const vhostInUse = () => place().vhost ?? usualVhost;

function showAccount() {
  usualVhost ??= account.vhosts.includes('/') ? '/' : account.vhosts[0] ?? '/';
  const vhost = vhostInUse();
  const names = [...new Set([...account.vhosts, vhost])];
  const select = byId('vhost');
  if (JSON.stringify(names) !== JSON.stringify([...select.options].map(option => option.value))) {
    fill(select, names.map(name => html('option', { value: name }, visible(name))));
  }
  setText(byId('account'), 'Change user');
  if (vhost !== broker.vhost) {
    startOver(vhost);
  }
  if (select.value !== vhost) {
    select.value = vhost;
  }
}

function showState(state) {
  counts = new Map(state.counts?.map(row => [row.name, row]));
  version = state.version ?? '';
  byId('by-name').hidden = !state.hidden;
  if (state.hidden) {
    explorer.showNothing(state.hidden);
  } else if (state.graph) {
    explorer.show(state.graph);
    suggest(state.exchanges, state.graph);
    showHeading();
  }
  explorer.showCounts();
}

const refresh = poll(STATE_MILLIS, async isWanted => {
  try {
    const answer = await ask('login');
    if (isWanted()) {
      account = answer;
      showAccount();
      const state = document.hidden && version ? null : await ask('state', { version });
      refusal = null;
      if (state && isWanted()) {
        showState(state);
      }
    }
  } catch (failure) {
    if (failure instanceof Refusal && isWanted()) {
      [refusal, version] = [broker.state === 'refused' ? null : failure.message, ''];
      explorer.showNothing('');
    }
  }
  broker.onChange();
});

byId('account').addEventListener('click', () => showLoginForm(byId('login').hidden));
byId('delete').addEventListener('click', async () => {
  const { kind, name } = opened();
  await remove(kind, { [kind]: name }, `the ${kind} '${name}'`);
  refresh();
});
byId('vhost').addEventListener('change', event => goTo(null, event.target.value));
onSubmit(byId('by-name'), ({ kind, name }) => goTo({ kind: kind.value, name: name.value }));
onSubmit(byId('login'), ({ user, password }) => {
  logIn(user.value, password.value);
  [account, usualVhost, refusal, wasRefused, password.value] = [null, null, null, false, ''];
  showLoginForm(false);
  startOver(null);
  refresh();
});
addEventListener('hashchange', () => {
  if (account && vhostInUse() !== broker.vhost) {
    startOver(vhostInUse());
  } else {
    openChosen();
  }
  refresh();
});
logInFromUrl();
openChosen();
refresh();
