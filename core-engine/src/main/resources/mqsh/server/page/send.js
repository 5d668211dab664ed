// The Send tab: a form for one message.
import { Refusal, ask, base64, failureWords, fromBase64 } from './broker.js';
import { byId, onSubmit } from './controls.js';
import { button, fill, html, setText, visible } from './dom.js';
import { describeOutcome } from './outcome.js';

const MAX_BODY_BYTES = 4 << 20;
const MAX_SUGGESTIONS = 2000;
const HEADER_TYPES = ['string', 'int', 'long', 'double', 'bool', 'json', 'timestamp', 'decimal', 'bytes', 'byte', 'short', 'float'];
const PROPERTIES = {
  content_type: 'application/json', content_encoding: '', message_id: '', correlation_id: '', reply_to: '',
  expiration: 'milliseconds', priority: '0 to 255', timestamp: 'now', type: '', app_id: '', user_id: '',
};

const fields = byId('draft').elements;
let graph = { nodes: [], edges: [] };

const options = names => [...new Set(names)].slice(0, MAX_SUGGESTIONS).map(value => html('option', { value }));

function suggestKeys() {
  const exchange = fields.exchange.value;
  const source = graph.nodes.findIndex(node => node.kind === 'exchange' && node.name === exchange && /^(direct|topic)/.test(node.detail));
  const bindings = graph.edges.filter(edge => edge.kind === 'binding' && edge.from === source);
  setText(byId('key-label'), exchange ? 'Routing key' : 'Queue');
  fill(byId('keys'), options(exchange ? bindings.flatMap(edge => edge.keys).filter(key => key !== "''") : graph.nodes.filter(node => node.kind === 'queue').map(node => node.name)));
}

export function suggest(exchanges, current) {
  graph = current;
  fill(byId('exchanges'), options(exchanges));
  suggestKeys();
}

/** `chosen` is a queue or an exchange, or null. */
export function addressTo(chosen) {
  if (chosen?.kind === 'queue') {
    [fields.exchange.value, fields.key.value] = ['', chosen.name];
  } else if (chosen && fields.exchange.value !== chosen.name) {
    [fields.exchange.value, fields.key.value] = [chosen.name, ''];
  }
  suggestKeys();
  if (!byId('publish').disabled) {
    fill(byId('sent'));
  }
}

function refuse(reason) {
  throw new Refusal(reason);
}

async function bodyBytes() {
  const digits = fields.body.value.replace(/\s/g, '');
  switch (fields.form.value) {
    case 'file': {
      const file = fields.file.files[0] ?? refuse('choose a file');
      return new Uint8Array(await file.slice(0, MAX_BODY_BYTES + 1).arrayBuffer().catch(() => refuse('the file cannot be read. Choose it again')));
    }
    case 'hex':
      return /[^\da-f]/i.test(digits) || digits.length % 2
        ? refuse('the body is not pairs of hex digits')
        : Uint8Array.from(digits.match(/../g) ?? [], pair => parseInt(pair, 16));
    case 'base64':
      try {
        return fromBase64(digits);
      } catch {
        return refuse('the body is not Base64');
      }
    default:
      return new TextEncoder().encode(fields.body.value);
  }
}

function headers() {
  const given = new Map();
  for (const [name, type, text] of [...byId('headers').children].map(row => [...row.children].map(field => field.value))) {
    if (given.has(name) || (text && !name)) {
      refuse(name ? `the header '${name}' is given twice` : 'a header has no name');
    } else if (name) {
      given.set(name, { type, text });
    }
  }
  return Object.fromEntries(given);
}

async function draft() {
  const body = await bodyBytes();
  if (body.length > MAX_BODY_BYTES) {
    refuse('the page sends at most 4 MiB. For more, use mqsh send --file');
  }
  const properties = Object.keys(PROPERTIES).map(name => [name, fields[name].value]).filter(([, text]) => text);
  return {
    exchange: fields.exchange.value,
    routing_key: fields.key.value,
    properties: { ...Object.fromEntries(properties), delivery_mode: fields.persistent.checked ? '2' : '1' },
    headers: headers(),
    body: base64(body),
  };
}

/** The path is 'send', or 'route', which sends nothing. */
async function submit(path) {
  if (byId('publish').disabled) {
    return;
  }
  const focused = document.activeElement;
  byId('publish').disabled = true;
  fill(byId('sent'), html('p', { class: 'muted' }, 'Waiting for the broker…'));
  try {
    const answer = await ask(path, {}, await draft());
    fill(byId('sent'), describeOutcome(answer, path === 'send'), path === 'send' && html('p', { class: 'muted' }, `At ${new Date().toLocaleTimeString('en-GB')}`));
  } catch (failure) {
    fill(byId('sent'), html('p', { class: 'fault' }, visible(failureWords(failure, path === 'send' ? 'It may have been sent' : 'Not known'))));
  }
  byId('publish').disabled = false;
  byId('sent').firstChild.scrollIntoView({ block: 'nearest' });
  if (document.activeElement === document.body) {
    focused.focus();
  }
}

fill(byId('properties'), Object.entries(PROPERTIES).map(([name, placeholder]) => html('label', {}, name, html('input', { name, placeholder }))));
byId('add-header').addEventListener('click', () => {
  const row = html('div', { class: 'bar' },
    html('input', { 'aria-label': 'Header name', placeholder: 'Name' }),
    html('select', { 'aria-label': 'Header type' }, HEADER_TYPES.map(type => html('option', {}, type))),
    html('input', { 'aria-label': 'Header value', placeholder: 'Value' }),
    button('×', () => { row.remove(); byId('add-header').focus(); }, { 'aria-label': 'Remove this header' }));
  byId('headers').append(row);
  row.firstChild.focus();
});
fields.exchange.addEventListener('input', suggestKeys);
fields.form.addEventListener('change', () => fields.file.hidden = !(fields.body.hidden = fields.form.value === 'file'));
fields.body.addEventListener('keydown', event => event.key === 'Enter' && (event.ctrlKey || event.metaKey) && submit('send'));
byId('preview').addEventListener('click', () => submit('route'));
onSubmit(byId('draft'), () => submit('send'));
