// One message in a list: a line that opens to its properties, headers and body.
import { VIEWS, readBody } from './body.js';
import { fromBase64 } from './broker.js';
import { say } from './controls.js';
import { button, html, setText, visible, visibleLines } from './dom.js';

const PREVIEW_CHARACTERS = 200;

const size = bytes => bytes < 1024 ? `${bytes} B` : bytes < 1 << 20 ? `${(bytes / 1024).toFixed(1)} KiB` : `${(bytes / (1 << 20)).toFixed(1)} MiB`;

function fieldList(title, fields, withTypes = false) {
  const type = field => withTypes && !['string', 'array', 'table'].includes(field.type) && html('span', { class: 'muted' }, `:${field.type}`);
  return fields.length > 0 && [
    html('h3', {}, title),
    html('dl', {}, fields.map(field => [html('dt', {}, visible(field.name), type(field)), html('dd', {}, visibleLines(field.text))])),
  ];
}

function routeLine({ queues, count, delayed }) {
  const names = [...queues.map(visible), count > queues.length && `${count - queues.length} more`, delayed && 'a delayed-message exchange'];
  return count || delayed
    ? html('span', { class: 'preview good' }, `→ ${names.filter(Boolean).join(', ')}`)
    : html('span', { class: 'preview fault' }, '→ no queue');
}

export class MessageRow {
  #message;
  #bytes;
  #options;
  #searchText = '';
  #lead = html('span', { class: 'muted' });

  /** `options` may have `wholeBody()`, for a body of which only the start came, and an `action` button. */
  constructor({ body, ...message }, options = {}) {
    [this.#message, this.#bytes, this.#options] = [message, fromBase64(body), options];
    const preview = html('span', { class: 'preview start' });
    const details = html('details', {}, html('summary', {},
      html('span', { class: 'address' },
        this.#lead,
        html('span', { class: 'grow' }, `${visible(message.exchange) || '(default)'} `, html('strong', {}, visible(message.routing_key))),
        html('span', { class: 'muted' }, size(message.bytes))),
      preview,
      message.route && routeLine(message.route)));
    details.addEventListener('toggle', () => details.append(this.#opened()), { once: true });
    this.element = html('li', {}, details);
    readBody(this.#bytes, message, 'Automatic').then(({ text, hex }) => {
      this.#searchText = hex ? '' : text;
      preview.textContent = hex ? 'binary' : visible(text.slice(0, PREVIEW_CHARACTERS).replace(/\s+/g, ' '));
    });
  }

  setLead(text) {
    setText(this.#lead, text);
  }

  /** The text is in lower case. */
  mentions(text) {
    const { exchange, routing_key: key, properties, headers, route } = this.#message;
    return [exchange, key, this.#searchText, ...route?.queues ?? [], ...[...properties, ...headers].map(field => `${field.name}=${field.text}`)]
      .some(part => part.toLowerCase().includes(text));
  }

  async loadWholeBody() {
    if (this.#isCut()) {
      this.#bytes = await this.#options.wholeBody();
    }
  }

  #isCut() {
    return this.#bytes.length < this.#message.bytes;
  }

  #opened() {
    const message = this.#message;
    const [pre, remarks] = [html('pre', { tabindex: 0 }), html('span', { class: 'grow' })];
    const showBody = async () => {
      const body = await readBody(this.#bytes, message, view.value);
      pre.textContent = visibleLines(body.text);
      pre.classList.toggle('hex', Boolean(body.hex));
      const cut = this.#isCut() ? [`the first ${size(this.#bytes.length)}`] : [];
      say(remarks, visible([...body.remarks, ...cut].join(', ')), 'muted');
    };
    const view = html('select', { 'aria-label': 'Show the body as', change: showBody }, VIEWS.map(name => html('option', {}, name)));
    const withWholeBody = next => () => this.loadWholeBody().then(next, failure => say(remarks, failure.message, 'fault'));
    const download = () => {
      const href = URL.createObjectURL(new Blob([this.#bytes], { type: 'application/octet-stream' }));
      html('a', { href, download: 'body' }).click();
      URL.revokeObjectURL(href);
    };
    const canLoad = Boolean(this.#options.wholeBody);
    showBody();
    return html('div', { class: 'opened' },
      fieldList('Properties', message.properties),
      fieldList('Headers', message.headers, true),
      fieldList('Protocol fields', message.protocol_fields),
      pre,
      html('div', { class: 'bar' },
        view,
        remarks,
        this.#isCut() && canLoad && button('Load all', withWholeBody(showBody), { class: 'load' }),
        (!this.#isCut() || canLoad) && button('Download', withWholeBody(download)),
        this.#options.action));
  }
}
