// A topology as GraphJson writes it, and the parts of it that a search or a choice leaves.
// A part is { nodes, edges }, where an edge may have fewer keys than in the whole.
import { visible } from './dom.js';

const COLOURS = 6;

/** Puts `q.2` before `q.10`. */
export const byName = new Intl.Collator('en', { numeric: true }).compare;

export const nodeId = (kind, name) => `${kind}:${name}`;

export function readTopology(json) {
  let exchanges = 0;
  const nodes = json.nodes.map(node => ({
    ...node,
    id: nodeId(node.elsewhere ? `${node.kind} elsewhere` : node.kind, node.name),
    title: visible(node.title),
    detail: visible(node.detail),
    colour: node.kind === 'exchange' ? exchanges++ % COLOURS : null,
    into: [],
    out: [],
  }));
  const edges = json.edges.map(edge => ({ ...edge, from: nodes[edge.from], to: nodes[edge.to], keys: edge.keys.map(visible).sort(byName) }));
  nodes.sort((a, b) => byName(a.kind, b.kind) || byName(a.title, b.title)).forEach((node, rank) => node.rank = rank);
  edges.sort((a, b) => a.from.rank - b.from.rank || (a.kind !== 'binding') - (b.kind !== 'binding') || a.to.rank - b.to.rank);
  for (const edge of edges) {
    edge.from.out.push(edge);
    edge.to.into.push(edge);
  }
  return { nodes, edges, byId: new Map(nodes.map(node => [node.id, node])) };
}

/** The first items, and all that follows from them. */
export function reach(first, next) {
  const found = new Set(first);
  found.forEach(item => next(item).forEach(other => found.add(other)));
  return found;
}

/** The edges that a message can take from these nodes on, until it reaches a queue. */
const downstream = nodes =>
  [...reach(nodes, node => node.out.map(edge => edge.to).filter(to => to.kind === 'exchange'))].flatMap(node => node.out);

function partOf(topology, nodes, edges) {
  const kept = new Set([...nodes, ...edges.flatMap(edge => [edge.from, edge.to])]);
  return { nodes: topology.nodes.filter(node => kept.has(node)), edges };
}

/** What leads to a node and from it. It follows one dead-letter step, since a shared retry exchange would bring in everything. */
export function around(topology, node) {
  const before = reach([node], each => each.into.map(edge => edge.from).filter(from => from.kind === 'exchange'));
  const routed = downstream([node]);
  const dead = node.kind === 'exchange' ? downstream(routed.map(edge => edge.to)) : [];
  const kept = new Set([...[...before].flatMap(each => each.into), ...routed, ...dead]);
  return partOf(topology, [node], topology.edges.filter(edge => kept.has(edge)));
}

/** The bindings with exactly this key, and where they lead on. */
export function alongKey(topology, key) {
  const bound = new Set(topology.edges.filter(edge => edge.keys.includes(key)));
  const onward = new Set(downstream([...bound].map(edge => edge.to)));
  const edges = topology.edges.filter(edge => bound.has(edge) || onward.has(edge));
  return partOf(topology, [], edges.map(edge => bound.has(edge) ? { ...edge, keys: [key] } : edge));
}

/** The nodes and keys that hold every word of the text, with their neighbours. */
export function matching(topology, text) {
  const words = text.toLowerCase().split(/\s+/);
  const matches = name => words.every(word => name.toLowerCase().includes(word));
  const named = new Set(topology.nodes.filter(node => matches(node.title)));
  const keys = new Set();
  const edges = topology.edges.flatMap(edge => {
    const found = edge.keys.filter(matches);
    found.forEach(key => keys.add(key));
    return named.has(edge.from) || named.has(edge.to) ? [edge] : found.length ? [{ ...edge, keys: found }] : [];
  });
  return { ...partOf(topology, named, edges), named, keys };
}

/** What an edge says besides its keys. */
export function edgeWords(edge) {
  const words = { alternate: 'alternate', dead_letter: edge.keys.length ? 'dead letters as' : 'dead letters' }[edge.kind] ?? '';
  return edge.cycle ? `↺ ${words}`.trim() : words;
}

export const edgeClass = edge => `${edge.kind} c${edge.from.colour}`;

export const nodeClass = node => `node ${node.kind} c${node.colour}${node.missing ? ' missing' : ''}`;
