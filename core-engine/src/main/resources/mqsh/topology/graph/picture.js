// Draws a part of a topology as SVG. The lines of each source have a colour and a vertical lane of their own.
import { svg } from './dom.js';
import { ROW, arrange, middle } from './layout.js';
import { edgeClass, edgeWords, nodeClass, reach } from './topology.js';

/** The width of a character in a monospaced font at 12 pixels, so that text need not be measured in the browser. */
const CHARACTER = 7.25;
const MAX_CHARACTERS = 44;
const COUNTS_CHARACTERS = 23;
const PAD = 10;
const LANE = 10;

/** Names tend to differ at their ends, so the middle is left out. The whole text is in the tooltip and in the list. */
function shorten(text) {
  const letters = [...text];
  const half = MAX_CHARACTERS / 2;
  return letters.length <= MAX_CHARACTERS ? text : `${letters.slice(0, half - 1).join('')}…${letters.slice(-half).join('')}`;
}

/** East Asian characters are about twice as wide. */
const textWidth = text => [...shorten(text)].reduce((sum, letter) => sum + (letter < '\u2e80' ? 1 : 2), 0) * CHARACTER;

/** Each line is `{ text }`, and has `isKey` or `isRest` if it is a key or stands for the remaining ones. */
function labelLines(edge, most) {
  const keys = edge.keys.slice(0, edge.keys.length > most ? most - 1 : most).map(text => ({ text, isKey: true }));
  const rest = edge.keys.length - keys.length;
  return [{ text: edgeWords(edge) }, ...keys, { text: rest && `and ${rest} more`, isRest: true }].filter(line => line.text);
}

/** Moves each upright (a vertical piece of line) to the first lane that is free from its top to its bottom, and returns how many are used. */
function assignLanes(uprights) {
  const ends = [];
  for (const upright of uprights.sort((a, b) => a.top - b.top)) {
    const free = ends.findIndex(end => end + LANE < upright.top);
    upright.lane = free < 0 ? ends.length : free;
    ends[upright.lane] = upright.bottom;
  }
  return ends.length;
}

/**
 * Cuts routes into steps from one column to the next, and gives each column's uprights. The steps of one kind that
 * leave one box share an exit and an upright, and so do dead letters with one port.
 */
function cutIntoSteps({ columns, routes }) {
  const uprights = columns.map(() => new Map());
  const styleOf = route => route.backwards ? `back from ${route.edge.from.id}` : route.edge.kind;
  columns.flat().forEach(box => box.exits = new Map());
  for (const route of routes) {
    route.steps = route.way.slice(1).map((to, index) => {
      const { exits, column } = route.way[index];
      const exit = exits.get(styleOf(route)) ?? { ends: [] };
      exits.set(styleOf(route), exit);
      exit.ends.push(to.node ? route.port.y : middle(to));
      return { exit, endY: exit.ends.at(-1), column };
    });
  }
  for (const box of columns.flat()) {
    const spacing = Math.min(ROW, box.height / box.exits.size);
    [...box.exits.values()].forEach((exit, index) => {
      const level = box.exits.size === 1 && exit.ends.find(y => Math.abs(y - middle(box)) < box.height / 2 - PAD);
      exit.y = level || middle(box) + (index - (box.exits.size - 1) / 2) * spacing;
    });
  }
  for (const route of routes) {
    for (const step of route.steps) {
      const owner = styleOf(route) === 'dead_letter' ? route.port : step.exit;
      step.upright = uprights[step.column].get(owner) ?? { top: Infinity, bottom: -Infinity };
      uprights[step.column].set(owner, step.upright);
      step.upright.top = Math.min(step.upright.top, step.exit.y, step.endY);
      step.upright.bottom = Math.max(step.upright.bottom, step.exit.y, step.endY);
    }
  }
  return uprights.map(column => [...column.values()]);
}

function drawRoute({ edge, way, steps, backwards, port }, spans, view, withLabel) {
  const [startX, endX] = [spans[way[0].column].right, spans[way.at(-1).column].left];
  let line = steps.length ? `M${startX} ${steps[0].exit.y}` : `M${endX} ${port.y + 6}h-14v-6`;
  for (const { exit, endY, column, upright } of steps) {
    const x = spans[column].right + (upright.lane + 1.5) * LANE;
    const radius = Math.min(6, Math.abs(endY - exit.y) / 2);
    const down = Math.sign(endY - exit.y) * radius;
    line += `H${x - radius}q${radius} 0 ${radius} ${down}V${endY - down}q0 ${down} ${radius} ${down}`;
  }
  const arrow = backwards ? `M${startX} ${steps[0].exit.y}l7 -4v8z` : `M${endX} ${port.y}l-7 -4v8z`;
  const label = ({ text, isKey, isRest }, row) => svg('text', {
    x: endX - PAD,
    y: port.y - 5 - (port.label.length - 1 - row) * ROW,
    class: (isKey || isRest) && 'followed',
    click: isKey ? () => view.follow(text) : isRest && (() => view.list(edge.to)),
  }, shorten(text));
  return svg('g', { class: `edge ${edgeClass(edge)}${view.isFaint(edge.from) || view.isFaint(edge.to) ? ' faint' : ''}` },
    svg('title', {}, [`${edge.from.title} → ${edge.to.title}`, ...labelLines(edge, 40).map(each => each.text)].join('\n')),
    svg('path', { class: 'line', d: `${line}H${endX}` }),
    svg('path', { class: 'arrow', d: arrow }),
    withLabel && port.label.map(label));
}

/** `view` comes from the explorer, and says what to do on a click, what to mark, and how much room there is. */
export function drawPicture(part, view) {
  // An edge from the default exchange to each queue would cross the whole picture and say nothing new.
  const edges = part.edges.filter(edge => edge.from.name !== '');
  const [outOf, inTo] = [Map.groupBy(edges, edge => edge.from), Map.groupBy(edges, edge => edge.to)];
  const out = node => outOf.get(node) ?? [];
  const into = node => inTo.get(node) ?? [];
  const neighbours = node => [...out(node).map(edge => edge.to), ...into(node).map(edge => edge.from)];
  // Broken into lines after commas.
  const details = node => view.detailOf(node).match(/\S.{0,23}(?:,(?= )|$)|\S[^,]*,?/g) ?? [];
  const heightOf = node => (1 + details(node).length + view.hasCounts(node)) * ROW + PAD;
  const widthOf = node =>
    Math.max(...[node.title, ...details(node)].map(textWidth), view.hasCounts(node) * COUNTS_CHARACTERS * CHARACTER) + 2 * PAD;
  const lines = new Map();
  const shapes = [];
  let [width, top] = [0, PAD];

  function drawBox(node, x, y, boxWidth, height) {
    const textAt = row => ({ x: x + PAD, y: y + (height - heightOf(node)) / 2 + 17 + row * ROW });
    const light = on => () => [...out(node), ...into(node)].forEach(edge => lines.get(edge).classList.toggle('lit', on));
    width = Math.max(width, x + boxWidth);
    return svg('g', {
      class: nodeClass(node) + (view.isMarked(node) ? ' marked' : view.isFaint(node) ? ' faint' : ''),
      'data-id': node.id,
      tabindex: 0,
      role: 'button',
      click: () => view.choose(node),
      keydown: event => ['Enter', ' '].includes(event.key) && (event.preventDefault(), view.choose(node)),
      mouseenter: light(true),
      mouseleave: light(false),
    },
    svg('title', {}, `${node.title} (${node.detail})`),
    svg('rect', { x, y, width: boxWidth, height, rx: node.kind === 'exchange' ? 14 : 3 }),
    svg('text', { class: 'name', ...textAt(0) }, shorten(node.title)),
    details(node).map((text, row) => svg('text', { class: 'detail', ...textAt(row + 1) }, shorten(text))),
    view.hasCounts(node) && svg('text', { class: 'counts', 'data-queue': node.name, ...textAt(details(node).length + 1) }, svg('tspan'), svg('tspan')));
  }

  function drawConnected(nodes) {
    const layout = arrange(nodes, out, into, heightOf, edge => labelLines(edge, view.mostKeys));
    const uprights = cutIntoSteps(layout);
    let x = PAD;
    const spans = layout.columns.map((column, index) => {
      const labels = column.flatMap(box => box.ports.flatMap(port => port.label)).map(({ text }) => textWidth(text) + PAD);
      const left = x + labels.reduce((a, b) => Math.max(a, b), 0);
      const right = left + Math.max(0, ...column.filter(box => box.node).map(box => widthOf(box.node)));
      x = right + (assignLanes(uprights[index]) + 2) * LANE;
      return { left, right };
    });
    Map.groupBy(layout.routes, route => route.port).forEach(sharing =>
      sharing.forEach((route, index) => lines.set(route.edge, drawRoute(route, spans, view, index === 0))));
    shapes.push(svg('g', { transform: `translate(0 ${Math.round(top)})` },
      layout.routes.map(route => lines.get(route.edge)),
      layout.columns.flat().filter(box => box.node).map(({ node, column, top: y, height }) =>
        drawBox(node, spans[column].left, Math.round(y), spans[column].right - spans[column].left, height))));
    top += layout.height + 3 * PAD;
  }

  const seen = new Set();
  const groups = [];
  for (const node of part.nodes.filter(each => neighbours(each).length)) {
    if (!seen.has(node)) {
      groups.push([...reach([node], neighbours)]);
      groups.at(-1).forEach(member => seen.add(member));
    }
  }
  groups.sort((a, b) => b.length - a.length).forEach(drawConnected);
  let [left, rowHeight] = [PAD, 0];
  for (const node of part.nodes.filter(each => !seen.has(each))) {
    if (left > PAD && left + widthOf(node) + PAD > Math.max(width, view.width)) {
      [left, top, rowHeight] = [PAD, top + rowHeight, 0];
    }
    shapes.push(drawBox(node, left, top, widthOf(node), heightOf(node)));
    left += widthOf(node) + PAD;
    rowHeight = Math.max(rowHeight, heightOf(node) + PAD);
  }
  const [fullWidth, fullHeight] = [Math.ceil(width + PAD), Math.ceil(top + rowHeight)];
  const picture = svg('svg', { class: 'picture', width: fullWidth, viewBox: `0 0 ${fullWidth} ${fullHeight}` }, shapes);
  // It shrinks to fit for as long as it stays legible, and then scrolls.
  picture.style.minWidth = `${fullWidth * 0.8}px`;
  return picture;
}
