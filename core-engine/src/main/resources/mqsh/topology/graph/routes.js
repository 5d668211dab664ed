// A part of a topology as a list of sources, each with its destinations and all their keys. It fits any width and size.
import { button, counted, html } from './dom.js';
import { edgeClass, edgeWords, nodeClass } from './topology.js';

/** About this many rows and keys are shown at first, shared among the sources and the edges. */
const ROWS = 60;
const KEYS = 1000;
const AT_LEAST = 5;

/** `view` is the explorer's. Its `unfolded` remembers how much of each list is shown, for when the topology changes. */
export function listRoutes(part, view) {
  /** The first items, and a button for more. */
  function gradually(id, items, noun, render, first, from = 0) {
    const to = view.unfolded.get(id) ?? Math.max(AT_LEAST, Math.floor(first));
    const shown = items.slice(from, to).map(render);
    const more = button(`Show more of ${counted(items.length, noun)}`, () => {
      view.unfolded.set(id, to + Math.max(ROWS, to));
      const next = gradually(id, items, noun, render, first, to);
      more.replaceWith(...next);
      (next[0].querySelector('button') ?? next[0]).focus();
    }, { class: 'more' });
    return to < items.length ? [...shown, more] : shown;
  }

  const sources = [...Map.groupBy(part.edges, edge => edge.from)];
  const chip = node => button([
    html('span', { class: 'name' }, node.title),
    view.detailOf(node) && html('span', { class: 'detail' }, node.detail),
    view.hasCounts(node) && html('span', { class: 'counts', 'data-queue': node.name }, html('span'), html('span')),
  ], () => view.choose(node), { class: nodeClass(node) + (view.isMarked(node) ? ' marked' : ''), 'data-id': node.id });
  const key = text => button(text, () => view.follow(text), { class: 'key', title: 'Follow this key' });
  const route = edge => html('div', { class: `route ${edgeClass(edge)}` },
    chip(edge.to),
    html('div', { class: 'keys' }, html('span', {}, edgeWords(edge)),
      gradually(`${edge.from.id} ${edge.kind} ${edge.to.id}`, edge.keys, 'key', key, KEYS / part.edges.length)));
  const source = ([node, edges]) => html('div', { class: 'source' },
    chip(node), gradually(node.id, edges, 'destination', route, ROWS / sources.length));
  const linked = new Set(part.edges.flatMap(edge => [edge.from, edge.to]));
  const alone = part.nodes.filter(node => !linked.has(node));
  return html('div', { class: 'routes' },
    gradually('sources', sources, 'source', source, ROWS),
    alone.length > 0 && [html('h3', {}, 'Without bindings'), html('div', { class: 'alone' }, gradually('alone', alone, 'name', chip, ROWS))]);
}
