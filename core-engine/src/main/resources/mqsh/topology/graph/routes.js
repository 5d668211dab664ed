// A part of a topology as a list of sources, each with its destinations and all their keys. It fits any width and size.
import { button, counted, html } from './dom.js';
import { edgeClass, edgeWords, nodeClass } from './topology.js';

const AT_A_TIME = 50;

/** The first items, and a button for the next. */
function gradually(items, noun, render, from = 0) {
  const to = from + Math.max(AT_A_TIME, from);
  const shown = items.slice(from, to).map(render);
  const more = button(`Show more of ${counted(items.length, noun)}`, () => {
    const next = gradually(items, noun, render, to);
    more.replaceWith(...next);
    (next[0].querySelector('button') ?? next[0]).focus();
  }, { class: 'more' });
  return to < items.length ? [...shown, more] : shown;
}

/** `view` has `choose(node)`, `follow(key)`, `isMarked(node)` and `hasCounts(node)`. */
export function listRoutes(part, view) {
  const chip = node => button([
    html('span', { class: 'name' }, node.title),
    html('span', { class: 'detail' }, node.detail),
    view.hasCounts(node) && html('span', { class: 'counts', 'data-queue': node.name }, html('span'), html('span')),
  ], () => view.choose(node), { class: nodeClass(node) + (view.isMarked(node) ? ' marked' : ''), 'data-id': node.id });
  const key = text => button(text, () => view.follow(text), { class: 'key', title: 'Follow this key' });
  const route = edge => html('div', { class: `route ${edgeClass(edge)}` },
    chip(edge.to),
    html('div', { class: 'keys' }, html('span', {}, edgeWords(edge)), gradually(edge.keys, 'key', key)));
  const source = ([node, edges]) => html('div', { class: 'source' }, chip(node), gradually(edges, 'destination', route));
  const linked = new Set(part.edges.flatMap(edge => [edge.from, edge.to]));
  const alone = part.nodes.filter(node => !linked.has(node));
  return html('div', { class: 'routes' },
    gradually([...Map.groupBy(part.edges, edge => edge.from)], 'source', source),
    alone.length > 0 && [html('h3', {}, 'Without bindings'), html('div', { class: 'alone' }, gradually(alone, 'name', chip))]);
}
