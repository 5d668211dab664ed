// A body for a person, as on a terminal: unpacked, decoded and indented, or else in hex.
import { base64 } from './broker.js';
import { cborToJson, messagePackToJson } from './structured.js';

export const VIEWS = ['Automatic', 'Hex', 'Base64', 'MessagePack', 'CBOR', 'UTF-8', 'UTF-16LE', 'UTF-16BE', 'Windows-1252',
  'ISO-8859-2', 'Windows-1251', 'Shift_JIS', 'EUC-KR', 'GB18030', 'Big5'];

const MAX_SHOWN_BYTES = 1 << 20;
const MAX_INDENT = 40;
const HEX_BYTES_PER_LINE = 8;
const PACKINGS = { gzip: 'gzip', 'x-gzip': 'gzip', deflate: 'deflate', zlib: 'deflate', 'x-zlib': 'deflate', br: 'brotli', zstd: 'zstd' };
const STRUCTURED = { MessagePack: messagePackToJson, CBOR: cborToJson };

function inHex(bytes, remarks) {
  const lines = [];
  for (let offset = 0; offset < bytes.length; offset += HEX_BYTES_PER_LINE) {
    const row = [...bytes.subarray(offset, offset + HEX_BYTES_PER_LINE)];
    const digits = row.map(byte => byte.toString(16).padStart(2, '0')).join(' ').padEnd(3 * HEX_BYTES_PER_LINE);
    lines.push(`${offset.toString(16).padStart(8, '0')}  ${digits} ${String.fromCharCode(...row).replace(/[^ -~]/g, '.')}`);
  }
  return { text: lines.join('\n'), hex: true, remarks };
}

const lineAt = depth => `\n${'  '.repeat(Math.max(0, Math.min(depth, MAX_INDENT)))}`;

/** Breaks a document of one line between tags that touch. */
function indentedXml(text) {
  let depth = 0;
  return /\n|<!/.test(text.trim()) ? text : text.split(/(?<=>)(?=<)/).map((piece, index) => {
    const change = (piece.match(/<[^/?]/g) ?? []).length - (piece.match(/<\/|\/>/g) ?? []).length;
    const start = index ? lineAt(depth - piece.startsWith('</')) : '';
    depth += change;
    return start + piece;
  }).join('');
}

/** Only the spaces change, since parsing would round long numbers. */
function indentedJson(text) {
  try {
    JSON.parse(text);
  } catch {
    return text;
  }
  let depth = 0;
  return text.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|\{\s*\}|\[\s*\]|[{}[\],:]|\s+/g, token => {
    switch (token) {
      case '{': case '[': depth++; return token + lineAt(depth);
      case '}': case ']': depth--; return lineAt(depth) + token;
      case ',': return token + lineAt(depth);
      case ':': return ': ';
      default: return token.trim();
    }
  });
}

/** Stops just past what can be shown. */
async function unpack(bytes, packing) {
  const reader = new Blob([bytes]).stream().pipeThrough(new DecompressionStream(packing)).getReader();
  const parts = [];
  for (let length = 0, part; length <= MAX_SHOWN_BYTES && !(part = await reader.read()).done; length += part.value.length) {
    parts.push(part.value);
  }
  return new Uint8Array(await new Blob(parts).arrayBuffer());
}

function isCharset(name) {
  try {
    return Boolean(new TextDecoder(name));
  } catch {
    return false;
  }
}

/** What the properties say, or the headers of the frameworks that put it there. */
function declared({ properties, headers }, bytes) {
  const find = (fields, names) => fields.find(field => names.test(field.name))?.text.toLowerCase();
  const type = find(properties, /^content_type$/) ?? find(headers, /content-?type$/i) ?? '';
  const words = (find(properties, /^content_encoding$/) ?? '').split(/[\s,:;]+/);
  const named = [...words, find(headers, /^(compression|rbs2-content-encoding)$/)?.replace('application/', '')];
  const packings = named.filter(word => Object.hasOwn(PACKINGS, word)).map(word => PACKINGS[word]);
  const marked = { '255,254': 'utf-16le', '254,255': 'utf-16be' }[bytes.subarray(0, 2).join()];
  const charset = [marked, /charset="?([\w-]+)/.exec(type)?.[1], ...words].find(name => name && isCharset(name)) ?? 'utf-8';
  return {
    packings: !packings.length && bytes[0] === 0x1f && bytes[1] === 0x8b ? ['gzip'] : packings,
    format: /msgpack|messagepack/.test(type) ? 'MessagePack' : /cbor/.test(type) ? 'CBOR' : charset === 'utf-16' ? 'utf-16be' : charset,
  };
}

/** Gives `{ text, remarks, hex }`. The bytes may be only the start of the message's body. */
export async function readBody(given, message, view) {
  const remarks = [];
  let bytes = given;
  if (view !== 'Hex' && view !== 'Base64') {
    for (const packing of declared(message, bytes).packings.reverse()) {
      const unpacked = await unpack(bytes, packing).catch(() => null);
      remarks.push(unpacked ? packing : `not unpacked as ${packing}`);
      bytes = unpacked ?? bytes;
    }
  }
  const isCut = given.length < message.bytes || bytes.length > MAX_SHOWN_BYTES;
  if (bytes.length > MAX_SHOWN_BYTES) {
    bytes = bytes.subarray(0, MAX_SHOWN_BYTES);
    remarks.push('only 1 MiB is shown');
  }
  if (view === 'Hex' || view === 'Base64') {
    return view === 'Hex' ? inHex(bytes, remarks) : { text: base64(bytes), remarks };
  }
  const format = view === 'Automatic' ? declared(message, bytes).format : view;
  try {
    const text = STRUCTURED[format]?.(bytes) ?? new TextDecoder(format, { fatal: true }).decode(bytes, { stream: isCut });
    return text.includes('\0') && view === 'Automatic'
      ? inHex(bytes, remarks)
      : { text: /^<[?\w]/.test(text) ? indentedXml(text) : indentedJson(text), remarks: format === 'utf-8' ? remarks : [...remarks, format] };
  } catch {
    return inHex(bytes, [...remarks, `not ${format === 'utf-8' ? 'UTF-8' : format}`]);
  }
}
