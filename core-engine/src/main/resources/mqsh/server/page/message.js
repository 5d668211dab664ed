// One message in a list: a line that opens to its properties, headers and body.
import { VIEWS, viewOf } from './body.js';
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

const withBytes = decoded => 'content' in decoded ? { ...decoded, content: fromBase64(decoded.content) } : decoded;

export class MessageRow {
  #message;
  #body;
  #options;
  #isLoaded = false;
  #lead = html('span', { class: 'muted' });

  /**
   * A row has only the start of a large body. `options.loadBody()` fetches the rest as `{ bytes, decoded }`, if the
   * broker still has the message. `options.action` is a further button.
   */
  constructor({ body, decoded, ...message }, options = {}) {
    [this.#message, this.#options] = [message, options];
    this.#body = { bytes: fromBase64(body), decoded: withBytes(decoded), size: message.bytes };
    // Protobuf without its schema is often valid UTF-8, and its remark says more than its control characters do.
    const isLegible = 'text' in decoded && !(decoded.remarks.length && /[\0-\x08]/.test(decoded.text));
    const preview = isLegible
      ? decoded.text.slice(0, 10 * PREVIEW_CHARACTERS).replace(/\s+/g, ' ').slice(0, PREVIEW_CHARACTERS)
      : ['binary', ...decoded.remarks].join(', ');
    const details = html('details', {}, html('summary', {},
      html('span', { class: 'address' },
        this.#lead,
        html('span', { class: 'grow' }, `${visible(message.exchange) || '(default)'} `, html('strong', {}, visible(message.routing_key))),
        html('span', { class: 'muted' }, size(message.bytes))),
      html('span', { class: 'preview start' }, visible(preview)),
      message.route && routeLine(message.route)));
    details.addEventListener('toggle', () => details.append(this.#opened()), { once: true });
    this.element = html('li', {}, details);
  }

  setLead(text) {
    setText(this.#lead, text);
  }

  /** Whether the message's address, route, fields or body contain the text, which must be in lower case. */
  mentions(text) {
    const { exchange, routing_key: key, properties, headers, protocols, route } = this.#message;
    const fields = [...properties, ...headers, ...protocols.flatMap(protocol => protocol.fields)];
    return [exchange, key, this.#body.decoded.text ?? '', ...route?.queues ?? [], ...fields.map(field => `${field.name}=${field.text}`)]
      .some(part => part.toLowerCase().includes(text));
  }

  async loadWholeBody() {
    if (this.#canLoad()) {
      const { bytes, decoded } = await this.#options.loadBody();
      this.#body = { bytes, decoded: withBytes(decoded), size: bytes.length };
      this.#isLoaded = true;
    }
  }

  #hasAllBytes() {
    return this.#body.bytes.length === this.#body.size;
  }

  #canLoad() {
    return Boolean(this.#options.loadBody) && !this.#isLoaded && (!this.#hasAllBytes() || this.#body.decoded.cut);
  }

  #opened() {
    const message = this.#message;
    const [pre, remarks] = [html('pre', { tabindex: 0 }), html('span', { class: 'remarks' })];
    const showBody = () => {
      const body = viewOf(this.#body, view.value);
      pre.textContent = visibleLines(body.text);
      pre.classList.toggle('hex', body.isHex);
      say(remarks, visible([...body.remarks, ...body.isCut ? ['only the start is shown'] : []].join(', ')), 'muted');
      if (document.activeElement === load) {
        pre.focus();
      }
      load.hidden = !(body.isCut && this.#canLoad());
    };
    const view = html('select', { 'aria-label': 'Show the body as', change: showBody }, VIEWS.map(name => html('option', {}, name)));
    const withWholeBody = next => () => this.loadWholeBody().then(next, failure => say(remarks, visible(failure.message), 'fault'));
    const load = button('Load all', withWholeBody(showBody), { class: 'load' });
    const download = () => {
      const href = URL.createObjectURL(new Blob([this.#body.bytes], { type: 'application/octet-stream' }));
      html('a', { href, download: 'body' }).click();
      URL.revokeObjectURL(href);
    };
    showBody();
    return html('div', { class: 'opened' },
      fieldList('Properties', message.properties),
      fieldList('Headers', message.headers, true),
      message.protocols.map(({ title, fields }) => fieldList(title, fields)),
      html('h3', {}, 'Body ', remarks),
      pre,
      html('div', { class: 'bar' },
        html('span', { class: 'grow' }, view),
        load,
        this.#hasAllBytes() ? button('Download', download) : this.#canLoad() && button('Download', withWholeBody(download)),
        this.#options.action));
  }
}
