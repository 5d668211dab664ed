// STOMP serves for the login and for sending. Messages are looked at over HTTP, since a subscription would take them.
// The broker sends one STOMP frame in each WebSocket message, which is all that this small client can read.
const MAX_MESSAGES = 200;
const LOOK_MILLIS = 300;
const GRAPH_MILLIS = 2000;
const RECONNECT_MILLIS = 2000;
const EXISTING_QUEUE = '/amq/queue/';
const ESCAPES = { '\\': '\\\\', '\n': '\\n', '\r': '\\r', ':': '\\c' };
const UNESCAPES = Object.fromEntries(Object.entries(ESCAPES).map(([plain, escaped]) => [escaped, plain]));

const element = id => document.getElementById(id);
const fields = id => Object.fromEntries(new FormData(element(id)));
const utf8 = text => new TextEncoder().encode(text);
const sendButton = element('send').querySelector('button');

let login = fields('login');
let listeningTo = fields('listen').destination;
let socket;
let session;
let nextLook;
let looks = 0;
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
  return { command, headers };
}

function ask(path, method, query = {}) {
  const authorization = 'Basic ' + btoa(String.fromCharCode(...utf8(`${login.user}:${login.password}`)));
  return fetch(`/page/${path}?${new URLSearchParams({ vhost: login.vhost, ...query })}`, { method, headers: { authorization } });
}

function row({ destination, bytes, shown_bytes: shownBytes, text }, lead) {
  const item = document.createElement('li');
  const cut = bytes > shownBytes ? `, of which ${shownBytes} are shown` : '';
  item.appendChild(document.createElement('small')).textContent = `${lead}${destination} · ${bytes} bytes${cut}`;
  item.appendChild(document.createElement('pre')).textContent = text;
  return item;
}

function showPassed({ passed, missed }) {
  const list = element('messages');
  passed.forEach(message => list.prepend(row(message, `${new Date().toLocaleTimeString()} · `)));
  [...list.children].slice(MAX_MESSAGES).forEach(item => item.remove());
  if (missed) {
    say('seen', `${missed} passed too fast to be shown.`);
  }
}

function waitingRow(message) {
  const item = row(message, '');
  const destination = listeningTo;
  const button = Object.assign(document.createElement('button'), { textContent: 'Take', title: 'Remove this message from the queue' });
  item.dataset.id = message.id;
  item.prepend(button);
  button.addEventListener('click', async () => {
    // Without its id, the row stays when the message has gone.
    delete item.dataset.id;
    button.disabled = true;
    const response = await ask('take', 'POST', { destination, id: message.id }).catch(() => null);
    const outcome = !response ? 'No answer came: it may have been taken' : response.ok ? 'Taken' : (await response.json()).reason;
    button.replaceWith(Object.assign(document.createElement('strong'), { textContent: `${outcome} · ` }));
  });
  return item;
}

const waitingRows = () => new Map([...element('messages').querySelectorAll('[data-id]')].map(item => [item.dataset.id, item]));

// Rows that stay are not moved, so that the button under the pointer remains the same message's.
function showWaiting({ waiting, ready, consumers }) {
  const rows = waitingRows();
  const ids = new Set(waiting.map(message => message.id));
  rows.forEach((item, id) => ids.has(id) || item.remove());
  let next = null;
  for (const message of waiting.reverse()) {
    if (rows.has(message.id)) {
      next = rows.get(message.id);
    } else if ('text' in message) {
      next = element('messages').insertBefore(waitingRow(message), next);
    }
  }
  const shown = ready > waiting.length ? `, of which the first ${waiting.length} are shown` : '';
  say('seen', `${ready} waiting${shown}.` + (consumers ? ' What its consumers get is not shown: listen to the exchange for that.' : ''));
}

async function look(first) {
  const turn = ++looks;
  const known = [...waitingRows().keys()].join();
  const response = await ask('look', 'POST', { destination: listeningTo, session, known }).catch(() => null);
  const answer = await response?.json().catch(() => null);
  if (turn !== looks) {
    return;
  }
  if (answer && !response.ok) {
    stopListening();
    say('status', answer.reason, true);
    return;
  }
  if (answer) {
    say('status', `Connected as ${login.user}, listening to ${listeningTo}`);
    if (answer.began && !first) {
      say('seen', 'The page was away for a while, and missed what passed meanwhile.');
    }
    (answer.waiting ? showWaiting : showPassed)(answer);
  }
  nextLook = setTimeout(look, LOOK_MILLIS, first && !answer);
}

function pauseListening() {
  looks++;
  clearTimeout(nextLook);
}

function listen(destination) {
  pauseListening();
  listeningTo = destination;
  element('stop').disabled = !destination;
  say('seen', '');
  if (destination) {
    element('messages').replaceChildren();
    look(true);
  } else {
    say('status', `Connected as ${login.user}`);
  }
}

function stopListening() {
  listen(null);
  ask('stop', 'POST', { session }).catch(() => {});
}

function connect() {
  clearTimeout(reconnection);
  if (socket) {
    socket.onmessage = socket.onclose = null;
    socket.close();
  }
  pauseListening();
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
      session = frame.headers.get('session');
      element('stop').disabled = !listeningTo;
      listeningTo ? look(true) : listen(null);
      drawGraph();
    } else if (frame.command === 'RECEIPT') {
      const unrouted = frame.headers.get('routed') === 'false';
      const nowhere = receipt.startsWith(EXISTING_QUEUE)
        ? `There is no queue '${receipt.slice(EXISTING_QUEUE.length)}', so nothing was sent.`
        : 'Sent, but no queue or subscriber was there to take it.';
      say('sent', unrouted ? nowhere : 'Sent.', unrouted);
      drawGraph();
    } else if (frame.command === 'ERROR') {
      // An ERROR ends the connection. Whatever caused it is not tried again.
      refused = true;
      say(receipt ? 'sent' : 'status', frame.headers.get('message'), true);
      element('account').open = !loggedIn;
    }
  };
  socket.onclose = () => {
    pauseListening();
    // After a restart of the broker, their ids may be those of other messages.
    waitingRows().forEach(item => item.remove());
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
  const response = await ask('graph.svg', 'GET');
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
  // The rows belong to the virtual host before.
  element('messages').replaceChildren();
  say('seen', '');
  connect();
});
onSubmit('listen', ({ destination }) => listen(destination));
onSubmit('send', given => {
  // Unlike /queue/NAME, this form does not create the queue.
  const destination = given.destination.replace(/^\/queue\//, EXISTING_QUEUE);
  const body = element('send').elements.body.value;
  say('sent', 'Sending…');
  transmit('SEND', { destination, persistent: true, receipt: destination, 'content-length': utf8(body).length }, body);
});
element('stop').addEventListener('click', stopListening);
element('clear').addEventListener('click', () => element('messages').replaceChildren());
setInterval(drawGraph, GRAPH_MILLIS);
connect();
