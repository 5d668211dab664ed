// The topology with its search box: what the page and the HTML graph both show.
// What is chosen lives in the address, so Back, Reload and links work.
import { button, counted, fill, html, setText, visible } from './dom.js';
import { drawPicture } from './picture.js';
import { listRoutes } from './routes.js';
import { alongKey, around, matching, nodeId, readTopology } from './topology.js';

/** Both count nodes and edges. Up to EASY_PARTS the picture is the default, and past MAX_PARTS only the list is offered. */
const EASY_PARTS = 300;
const MAX_PARTS = 3000;
/** A picture as small as this stays whole when something is chosen, and the rest of it fades. */
const SMALL_PARTS = 40;
const NARROW_PIXELS = 560;
const CHOICES = ['queue', 'exchange', 'key', 'queue elsewhere', 'exchange elsewhere'];

/** The virtual host and the choice that the address names. Each may be null. */
export function place() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const kind = CHOICES.find(choice => fields.has(choice));
  return { vhost: fields.get('vhost'), chosen: kind ? { kind, name: fields.get(kind) } : null };
}

export function goTo(chosen, vhost = place().vhost) {
  location.hash = new URLSearchParams([...vhost === null ? [] : [['vhost', vhost]], ...chosen ? [[chosen.kind, chosen.name]] : []]);
}

const countsByKind = nodes => ['exchange', 'queue']
  .map(kind => counted([...nodes].filter(node => node.kind === kind && !node.missing && !node.elsewhere).length, kind)).join(', ');

export class Explorer {
  #topology = null;
  #countsOf;
  #form = null;
  #unfolded = new Map();
  #search = html('input', {
    type: 'search', id: 'search', placeholder: 'Find a name or key  ( / )', 'aria-label': 'Find an exchange, queue or key',
    autocomplete: 'off', spellcheck: 'false', input: () => this.#drawAfresh(), keydown: event => event.key === 'Enter' && this.#chooseMatch(),
  });
  #forms = ['Picture', 'List'].map(form => button(form, () => { this.#form = form; this.#drawAfresh(); }, { id: `as-${form.toLowerCase()}` }));
  #all = button('← Everything', () => this.#go(null), { id: 'everything', hidden: true });
  #summary = html('span', { id: 'summary', role: 'status' });
  #canvas = html('div', { id: 'graph', tabindex: -1 });

  /** `countsOf(name)` gives a live queue's counts as `{ messages, consumers, busy }`. A file has none. */
  constructor(root, countsOf = null) {
    this.#countsOf = countsOf;
    fill(root,
      html('div', { class: 'bar' }, this.#search, html('span', { class: 'switch' }, this.#forms)),
      html('div', { class: 'bar muted', id: 'scope' }, this.#all, this.#summary),
      this.#canvas);
    this.#canvas.addEventListener('click', () => this.showCounts());
    addEventListener('hashchange', () => { this.#search.value = ''; this.#drawAfresh(); });
    matchMedia(`(max-width: ${NARROW_PIXELS}px)`).addEventListener('change', () => this.#draw());
    addEventListener('keydown', event => {
      const typing = event.target.closest('input, textarea, select, dialog');
      if (event.key === '/' && !typing) {
        event.preventDefault();
        this.#search.select();
      } else if (event.key === 'Escape' && root.contains(event.target) && !(typing && this.#search.value)) {
        this.#go(null);
      }
    });
  }

  show(json) {
    this.#topology = readTopology(json);
    this.#draw();
  }

  showNothing(why) {
    this.#topology = null;
    setText(this.#summary, why);
    fill(this.#canvas);
  }

  find(kind, name) {
    return this.#topology?.byId.get(nodeId(kind, name));
  }

  showCounts() {
    for (const label of this.#canvas.querySelectorAll('.counts')) {
      const { messages, consumers, busy } = this.#countsOf(label.dataset.queue);
      setText(label.firstChild, messages);
      setText(label.lastChild, `, ${consumers}`);
      label.firstChild.classList.toggle('busy', busy);
    }
  }

  #go(chosen) {
    const before = location.hash;
    this.#search.value = '';
    goTo(chosen);
    if (location.hash === before) {
      this.#drawAfresh();
    }
  }

  #choose(node) {
    this.#go({ kind: node.elsewhere ? `${node.kind} elsewhere` : node.kind, name: node.name });
  }

  /** Enter takes the name or key that was typed in full, or else the first match. */
  #chooseMatch() {
    const text = this.#search.value.trim();
    if (text && this.#topology) {
      const { named, keys } = matching(this.#topology, text);
      const node = [...named].find(each => each.title === text) ?? (keys.has(text) ? null : [...named][0]);
      if (node) {
        this.#choose(node);
      } else if (keys.size) {
        this.#go({ kind: 'key', name: keys.has(text) ? text : [...keys][0] });
      }
    }
  }

  /** The part to show, the summary line, and the nodes to mark. */
  #narrow() {
    const [topology, text, { chosen }] = [this.#topology, this.#search.value.trim(), place()];
    if (text) {
      const part = matching(topology, text);
      const words = part.nodes.length ? `Found ${countsByKind(part.named)}, ${counted(part.keys.size, 'key')}` : `No name or key has '${visible(text)}'`;
      return { part, words, marked: part.named };
    }
    if (chosen?.kind === 'key') {
      const part = alongKey(topology, chosen.name);
      return { part, words: `The key ${visible(chosen.name)}: ${countsByKind(part.nodes)}`, marked: new Set() };
    }
    const node = chosen && this.find(chosen.kind, chosen.name);
    if (node) {
      return { part: around(topology, node), words: `What leads to and from ${node.title}`, marked: new Set([node]) };
    }
    const words = topology.nodes.length ? countsByKind(topology.nodes) : 'There are no queues, and only the built-in exchanges.';
    return { part: topology, words, marked: new Set() };
  }

  #drawAfresh() {
    this.#unfolded.clear();
    this.#draw();
    this.#canvas.scrollTo(0, 0);
    const box = this.#canvas.querySelector('svg .marked')?.getBoundingClientRect();
    const frame = this.#canvas.getBoundingClientRect();
    if (box) {
      this.#canvas.scrollTo(box.right + 10 - frame.right, box.bottom > frame.bottom ? box.top - frame.top - frame.height / 3 : 0);
    }
  }

  #draw() {
    if (!this.#topology) {
      return;
    }
    const { part, words, marked } = this.#narrow();
    const size = part.nodes.length + part.edges.length;
    const easy = size <= EASY_PARTS && innerWidth > NARROW_PIXELS;
    const form = size > MAX_PARTS ? 'List' : this.#form ?? (easy ? 'Picture' : 'List');
    const { nodes, edges } = this.#topology;
    const staysWhole = nodes.length + edges.length <= SMALL_PARTS && !this.#search.value && place().chosen?.kind !== 'key';
    const drawn = staysWhole ? this.#topology : part;
    const inPart = new Set(part.nodes);
    const view = {
      choose: node => this.#choose(node),
      follow: key => this.#go({ kind: 'key', name: key }),
      list: node => { this.#form = 'List'; this.#choose(node); },
      isFaint: node => !inPart.has(node),
      isMarked: node => marked.has(node),
      hasCounts: node => Boolean(this.#countsOf) && node.kind === 'queue' && !node.missing && !node.elsewhere,
      detailOf: node => node.detail === 'queue' && view.hasCounts(node) ? '' : node.detail,
      unfolded: this.#unfolded,
      mostKeys: drawn === this.#topology ? 4 : 10,
      width: this.#canvas.clientWidth,
    };
    const focused = this.#canvas.contains(document.activeElement) || document.activeElement === this.#all ? document.activeElement : null;
    const { scrollLeft, scrollTop } = this.#canvas;
    fill(this.#canvas, form === 'List' ? listRoutes(part, view) : drawPicture(drawn, view));
    this.#canvas.scrollTo(scrollLeft, scrollTop);
    if (focused) {
      const same = [...this.#canvas.querySelectorAll('.node')].find(node => node.dataset.id === focused.dataset.id);
      (same ?? this.#canvas).focus({ preventScroll: true });
    }
    this.#forms.forEach(each => each.setAttribute('aria-pressed', each.textContent === form));
    this.#forms[0].disabled = size > MAX_PARTS;
    this.#forms[0].title = size > MAX_PARTS ? 'Too much for one picture. Search, or choose a name' : '';
    this.#all.hidden = part === this.#topology && !place().chosen;
    setText(this.#summary, words);
    this.showCounts();
  }
}
