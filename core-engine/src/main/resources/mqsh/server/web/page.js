// The broker sends one STOMP frame in each WebSocket message, which is all that this small client can read.
const MAX_MESSAGES = 200;
const MAX_SHOWN_BYTES = 10000;
const GRAPH_MILLIS = 2000;
const RECONNECT_MILLIS = 2000;
const ESCAPES = { '\\': '\\\\', '\n': '\\n', '\r': '\\r', ':': '\\c' };
const UNESCAPES = Object.fromEntries(Object.entries(ESCAPES).map(([plain, escaped]) => [escaped, plain]));

const element = id => document.getElementById(id);
const fields = id => Object.fromEntries(new FormData(element(id)));
const utf8 = text => new TextEncoder().encode(text);
const sendButton = element('send').querySelector('button');

let login = fields('login');
let listeningTo = fields('listen').destination;
let socket;
let reconnection;
let drawn;

function say(id, text, fault = false) {
  element(id).textContent = text;
  element(id).classList.toggle('fault', fault);
}

function transmit(command, headers, body = '') {
  const escape = value => command === 'CONNECT' ? value : String(value).replace(/[\\\n\r:]/g, c => ESCAPES[c]);
  const lines = Object.entries(headers).map(([name, value]) => `${name}:${escape(value)}\n`);
  socket.send(`${command}\n${lines.join('')}\n${body}\0`);
}

function parse(data) {
  const bytes = typeof data === 'string' ? utf8(data) : new Uint8Array(data);
  const blank = bytes.findIndex((byte, i) => byte === 10 && bytes[i + 1] === 10);
  const [command, ...lines] = new TextDecoder().decode(bytes.subarray(0, blank)).split('\n');
  const headers = new Map(lines.map(line => line.split(/:(.*)/s, 2).map(part => part.replace(/\\./g, e => UNESCAPES[e] ?? e))));
  return { command, headers, body: bytes.subarray(blank + 2, -1) };
}

function show({ headers, body }) {
  const item = document.createElement('li');
  const cut = body.length > MAX_SHOWN_BYTES ? `, of which ${MAX_SHOWN_BYTES} are shown` : '';
  item.appendChild(document.createElement('small')).textContent =
    `${new Date().toLocaleTimeString()} · ${headers.get('destination')} · ${body.length} bytes${cut}`;
  item.appendChild(document.createElement('pre')).textContent = new TextDecoder().decode(body.subarray(0, MAX_SHOWN_BYTES));
  element('messages').prepend(item);
  element('messages').children[MAX_MESSAGES]?.remove();
}

function connect() {
  clearTimeout(reconnection);
  if (socket) {
    socket.onmessage = socket.onclose = null;
    socket.close();
  }
  let loggedIn = false;
  let refused = false;
  sendButton.disabled = true;
  socket = new WebSocket(`${location.origin.replace('http', 'ws')}/ws`, 'v12.stomp');
  socket.binaryType = 'arraybuffer';
  socket.onopen = () => transmit('CONNECT', { 'accept-version': '1.2', host: login.vhost, login: login.user, passcode: login.password });
  socket.onmessage = ({ data }) => {
    const frame = parse(data);
    const receipt = frame.headers.get('receipt-id');
    if (frame.command === 'CONNECTED') {
      loggedIn = true;
      sendButton.disabled = element('account').open = false;
      if (listeningTo) {
        transmit('SUBSCRIBE', { id: 'page', destination: listeningTo, ack: 'client', 'prefetch-count': 100, receipt: 'listen' });
      }
      drawGraph();
    } else if (frame.command === 'MESSAGE') {
      show(frame);
      transmit('ACK', { id: frame.headers.get('ack') });
    } else if (frame.command === 'RECEIPT' && receipt === 'listen') {
      say('status', `Connected as ${login.user}, listening to ${listeningTo}`);
    } else if (frame.command === 'RECEIPT') {
      const unrouted = frame.headers.get('routed') === 'false';
      say('sent', unrouted ? 'Sent, but no queue or subscriber was there to take it.' : 'Sent.', unrouted);
      drawGraph();
    } else if (frame.command === 'ERROR') {
      // An ERROR ends the connection. Whatever caused it is not tried again.
      refused = true;
      say(receipt === 'send' ? 'sent' : 'status', frame.headers.get('message'), true);
      listeningTo = receipt === 'listen' ? null : listeningTo;
      element('account').open = !loggedIn;
    }
  };
  socket.onclose = () => {
    sendButton.disabled = true;
    if (!refused) {
      say('status', 'The broker cannot be reached. Trying again…', true);
    }
    if (loggedIn || !refused) {
      reconnection = setTimeout(connect, refused ? 0 : RECONNECT_MILLIS);
    }
  };
}

async function drawGraph() {
  if (document.hidden || sendButton.disabled) {
    return;
  }
  const authorization = 'Basic ' + btoa(String.fromCharCode(...utf8(`${login.user}:${login.password}`)));
  const response = await fetch(`/page/graph.svg?vhost=${encodeURIComponent(login.vhost)}`, { headers: { authorization } });
  const text = await response.text();
  if (text !== drawn) {
    drawn = text;
    element('graph').replaceChildren(
      response.ok ? new DOMParser().parseFromString(text, 'image/svg+xml').documentElement : JSON.parse(text).reason);
  }
}

function onSubmit(id, action) {
  element(id).addEventListener('submit', event => {
    event.preventDefault();
    action(fields(id));
  });
}

onSubmit('login', given => {
  login = given;
  listeningTo = fields('listen').destination;
  connect();
});
onSubmit('listen', ({ destination }) => {
  // Unlike /queue/NAME, this form does not create the queue.
  listeningTo = destination.replace(/^\/queue\//, '/amq/queue/');
  connect();
});
onSubmit('send', ({ destination }) => {
  const body = element('send').elements.body.value;
  say('sent', 'Sending…');
  transmit('SEND', { destination, persistent: true, receipt: 'send', 'content-length': utf8(body).length }, body);
});
element('clear').addEventListener('click', () => element('messages').replaceChildren());
setInterval(drawGraph, GRAPH_MILLIS);
connect();
