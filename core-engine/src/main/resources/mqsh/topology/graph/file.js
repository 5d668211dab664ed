// Starts the HTML graph, whose topologies are in the file itself.
import { fill, html, visible } from './dom.js';
import { Explorer, goTo, place } from './explorer.js';

const graphs = JSON.parse(document.getElementById('graphs').textContent);
const explorer = new Explorer(document.getElementById('topology'));
const vhosts = document.getElementById('vhost');
let shownGraph;

function showVhost() {
  const graph = graphs.find(each => each.vhost === place().vhost) ?? graphs.find(each => each.nodes.length) ?? graphs[0];
  if (!graph) {
    explorer.showNothing('There are no virtual hosts.');
  } else if (graph !== shownGraph) {
    shownGraph = graph;
    vhosts.value = graph.vhost;
    explorer.show(graph);
  }
}

fill(vhosts, graphs.map(graph => html('option', { value: graph.vhost }, visible(graph.vhost))));
vhosts.addEventListener('change', () => goTo(null, vhosts.value));
addEventListener('hashchange', showVhost);
showVhost();
