// The Bindings tab: the bindings to the chosen queue, or to and from the chosen exchange. Each can be removed.
import { Refusal, ask, broker, poll } from './broker.js';
import { remove } from './changes.js';
import { byId, say } from './controls.js';
import { button, counted, fill, grouped, html, visible } from './dom.js';
import { goTo } from './explorer.js';
import { isShown } from './tabs.js';

const BINDINGS_MILLIS = 1000;

let chosen = null;
let shownJson = '';

/** `open` is a queue or an exchange, or null. */
export function listBindingsOf(open) {
  [chosen, shownJson, byId('binding-filter').value] = [open, '', ''];
  fill(byId('bound'));
  say(byId('bindings-note'), '');
  refresh();
}

const link = (kind, name) => kind === chosen.kind && name === chosen.name
  ? html('span', {}, visible(name))
  : button(visible(name), () => goTo({ kind, name }), { class: 'link' });

function row({ arguments: matched, ...binding }) {
  const { source, destination, destination_type: kind, routing_key: key } = binding;
  const subject = `the binding from '${source}' to the ${kind} '${destination}'${key && ` with key '${key}'`}${matched && ` (${matched})`}`;
  return html('li', {},
    html('span', { class: 'grow' },
      link('exchange', source), ' → ', link(kind, destination),
      html('strong', {}, visible([key, matched].filter(Boolean).join('  ')))),
    button('Unbind…', () => remove('binding', binding, subject).then(refresh), { class: 'danger unbind', 'aria-label': `Remove ${visible(subject)}` }));
}

function note({ total, matching, bindings }) {
  if (!total) {
    return chosen.kind === 'queue' ? 'No bindings. The queue gets only what is sent to it by name.'
      : chosen.name ? 'No bindings.' : 'The default exchange sends each message to the queue that its routing key names.';
  }
  const all = matching < total ? `${grouped(matching)} of ${counted(total, 'binding')} match.` : `${counted(total, 'binding')}.`;
  return bindings.length < matching ? `${all} The first ${bindings.length} are shown: filter to find the others.` : all;
}

function show(answer) {
  const json = JSON.stringify(answer);
  if (json !== shownJson) {
    const hadFocus = byId('bound').contains(document.activeElement);
    shownJson = json;
    fill(byId('bound'), answer.bindings.map(row));
    say(byId('bindings-note'), note(answer), 'muted');
    if (hadFocus) {
      byId('binding-filter').focus();
    }
  }
}

const refresh = poll(BINDINGS_MILLIS, async isWanted => {
  if (chosen && broker.vhost !== null && isShown('bindings')) {
    const answer = await ask('bindings', { [chosen.kind]: chosen.name, filter: byId('binding-filter').value.trim() }).catch(failure => failure);
    if (isWanted() && answer instanceof Refusal) {
      shownJson = '';
      fill(byId('bound'));
      say(byId('bindings-note'), visible(answer.message), 'fault');
    } else if (isWanted() && !(answer instanceof Error)) {
      show(answer);
    }
  }
});

byId('binding-filter').addEventListener('input', refresh);
byId('tab-bindings').addEventListener('click', refresh);
