// Arranges one connected part in columns from left to right, after Sugiyama. Every edge enters the box at its right
// end on rows of its own, where its label goes, so labels never overlap.
import { byName, reach } from './topology.js';

export const ROW = 16;
const PORT_GAP = 6;
const BOX_GAP = 12;
const SWEEPS = 4;
/** A box with many neighbours sits at most this far below the first of them, so that it is visible without scrolling. */
const MAX_DROP = 160;

export const middle = box => box.top + box.height / 2;

/** Sorts the nodes topologically. Within a cycle, the node nearest to a source exchange goes next. */
function flowOrder(nodes, out, into) {
  const after = node => out(node).map(edge => edge.to);
  const surplus = node => into(node).length - out(node).length;
  const starts = nodes.toSorted((a, b) => a.kind.localeCompare(b.kind) || surplus(a) - surplus(b));
  const ready = starts.filter(node => !into(node).length);
  // The queues that a source exchange feeds come before the retry queues that dead-letter back to them.
  const nearest = reach(ready.filter(node => node.kind === 'exchange'), node => node.kind === 'exchange' ? after(node) : []);
  starts.forEach(start => reach([start], node => after(node).filter(next => !nearest.has(next))).forEach(node => nearest.add(node)));
  const fallback = nearest.values();
  const waitingFor = new Map(nodes.map(node => [node, into(node).length]));
  const order = new Set();
  while (order.size < nodes.length) {
    const node = ready.shift() ?? fallback.next().value;
    if (!order.has(node)) {
      order.add(node);
      after(node).forEach(next => waitingFor.set(next, waitingFor.get(next) - 1).get(next) || ready.push(next));
    }
  }
  return order;
}

/** Moves each box of a column level with its neighbours. Boxes that would overlap form a block at their average position. */
function align(column, neighboursOf) {
  for (const box of column) {
    const levels = (neighboursOf(box).length ? neighboursOf(box) : [box]).map(middle);
    box.wanted = Math.min(levels.reduce((sum, level) => sum + level) / levels.length, Math.min(...levels) + MAX_DROP);
  }
  column.sort((a, b) => a.wanted - b.wanted);
  const blocks = [];
  const topOf = block => block.topSum / block.boxes.length;
  for (const box of column) {
    let block = { boxes: [box], height: box.height + BOX_GAP, topSum: box.wanted - box.height / 2 };
    while (blocks.length && topOf(blocks.at(-1)) + blocks.at(-1).height > topOf(block)) {
      const above = blocks.pop();
      block = {
        boxes: above.boxes.concat(block.boxes),
        height: above.height + block.height,
        topSum: above.topSum + block.topSum - block.boxes.length * above.height,
      };
    }
    blocks.push(block);
  }
  for (const block of blocks) {
    let top = topOf(block);
    for (const box of block.boxes) {
      box.top = top;
      top += box.height + BOX_GAP;
    }
  }
}

/**
 * Gives columns of boxes, and for each edge a route through them. A box without a node is where a long edge crosses a
 * column. A route that closes a cycle runs backwards. Dead letters that go the same way share a port.
 */
export function arrange(nodes, out, into, heightOf, labelOf) {
  const columns = [];
  const boxes = new Map();
  const place = (node, column) => {
    const box = { node, column, top: 0, height: 0, left: [], right: [], ports: [] };
    (columns[column] ??= []).push(box);
    return box;
  };
  for (const node of flowOrder(nodes, out, into)) {
    const placed = [...out(node).map(edge => edge.to), ...into(node).map(edge => edge.from)].filter(other => boxes.has(other));
    boxes.set(node, place(node, Math.max(0, ...placed.map(other => boxes.get(other).column + 1))));
  }
  const ports = new Map();
  const routes = nodes.flatMap(out).map(edge => {
    const backwards = boxes.get(edge.from).column > boxes.get(edge.to).column;
    const [first, last] = (backwards ? [edge.to, edge.from] : [edge.from, edge.to]).map(node => boxes.get(node));
    const label = labelOf(edge);
    const sameWay = edge.kind === 'dead_letter' && !backwards ? JSON.stringify([first.column, edge.to.id, label]) : edge;
    if (!ports.has(sameWay)) {
      const crossed = Array.from({ length: Math.max(0, last.column - first.column - 1) }, (_, index) => place(null, first.column + 1 + index));
      const port = { label, crossed, before: crossed.at(-1) ?? first, height: Math.max(1, label.length) * ROW + PORT_GAP };
      ports.set(sameWay, port);
      last.ports.push(port);
    }
    const port = ports.get(sameWay);
    const way = first === last ? [first] : [first, ...port.crossed, last];
    way.slice(1).forEach((box, index) => {
      way[index].right.push(box);
      box.left.push(way[index]);
    });
    return { edge, way, backwards, port };
  });
  const portsHeight = box => box.ports.reduce((sum, port) => sum + port.height, 0);
  boxes.forEach(box => box.height = Math.max(heightOf(box.node), portsHeight(box) + 2 * PORT_GAP));
  columns.forEach(column => align(column.sort((a, b) => byName(a.node?.title ?? '', b.node?.title ?? '')), box => box.left));
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    columns.slice(0, -1).reverse().forEach(column => align(column, box => box.right));
    columns.slice(1).forEach(column => align(column, box => box.left));
  }
  columns.toReversed().forEach(column => align(column, box => box.right.length > box.left.length ? box.right : []));
  const highest = Math.min(...columns.map(column => column[0].top));
  columns.flat().forEach(box => box.top -= highest);
  for (const box of boxes.values()) {
    box.ports.sort((a, b) => middle(a.before) - middle(b.before));
    let y = middle(box) - portsHeight(box) / 2;
    box.ports.forEach(port => port.y = (y += port.height) - PORT_GAP);
  }
  return { columns, routes, height: Math.max(...columns.flat().map(box => box.top + box.height)) };
}
