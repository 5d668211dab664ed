// Builds elements. Strings become text nodes, so no name or body can become markup.

function build(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') {
      node.addEventListener(name, value);
    } else if (value !== false && value != null) {
      node.setAttribute(name, value === true ? '' : value);
    }
  }
  return fill(node, ...children);
}

/** Replaces the children. Arrays are flattened, and what is empty or false is left out. */
export function fill(node, ...children) {
  const fragment = new DocumentFragment();
  children.flat(Infinity).filter(Boolean).forEach(child => fragment.append(child));
  node.replaceChildren(fragment);
  return node;
}

export const html = (tag, attributes = {}, ...children) => build(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  build(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

export const button = (label, click, attributes = {}) => html('button', { type: 'button', click, ...attributes }, label);

/** Leaves an unchanged text alone, so that it stays selected and is not read aloud again. */
export function setText(node, text) {
  if (node.textContent !== text) {
    node.textContent = text;
  }
}

const codePoint = character => `<U+${character.codePointAt(0).toString(16).toUpperCase().padStart(4, '0')}>`;

/** Characters that are invisible, or that change the order of text, are spelled out. */
export const visible = text => text.replace(/[\p{Cc}\p{Cf}]/gu, codePoint);

/** The same for a body, which keeps its lines, tabs and joined letters. */
export const visibleLines = text => text.replace(/(?!\r\n|[\n\t\u200c\u200d])[\p{Cc}\p{Cf}]/gu, codePoint);

export const grouped = new Intl.NumberFormat('en').format;

export const counted = (number, noun) => `${grouped(number)} ${noun}${number === 1 ? '' : 's'}`;
