// MessagePack and CBOR as JSON text, with every digit of their numbers. Both throw on anything else.
import { base64 } from './broker.js';

class Reader {
  offset = 0;

  constructor(bytes) {
    this.bytes = bytes;
  }

  take(length) {
    const end = this.offset + Number(length);
    if (end > this.bytes.length) {
      throw new RangeError('cut short');
    }
    return this.bytes.subarray(this.offset, this.offset = end);
  }

  unsigned(length) {
    return this.take(length).reduce((sum, byte) => sum << 8n | BigInt(byte), 0n);
  }

  float(length) {
    const number = new DataView(this.take(length).slice().buffer)[`getFloat${8 * length}`](0);
    return Number.isFinite(number) ? String(number) : `"${number}"`;
  }

  text(length) {
    return JSON.stringify(new TextDecoder('utf-8', { fatal: true }).decode(this.take(length)));
  }

  binary(length) {
    return `"${base64(this.take(length))}"`;
  }

  /** So many items or, without a count, those up to CBOR's break. */
  repeat(count, item) {
    const items = [];
    while (count === null ? this.bytes[this.offset] !== 0xff : items.length < count) {
      items.push(item(this));
    }
    this.take(count === null ? 1 : 0);
    return items;
  }

  array(count, value) {
    return `[${this.repeat(count, value)}]`;
  }

  map(count, value) {
    const key = text => text.startsWith('"') ? text : JSON.stringify(text);
    return `{${this.repeat(count, () => `${key(value(this))}:${value(this)}`)}}`;
  }
}

function messagePackValue(input) {
  const [code] = input.take(1);
  const sized = first => input.unsigned(1 << code - first);
  const extension = length => `{"extension":${BigInt.asIntN(8, input.unsigned(1))},"data":${input.binary(length)}}`;
  if (code <= 0x7f || code >= 0xe0) return String(code << 24 >> 24);
  if (code <= 0x8f) return input.map(code & 15, messagePackValue);
  if (code <= 0x9f) return input.array(code & 15, messagePackValue);
  if (code <= 0xbf) return input.text(code & 31);
  if (code === 0xc1) throw new RangeError('a code that is never used');
  if (code <= 0xc3) return { 0xc0: 'null', 0xc2: 'false', 0xc3: 'true' }[code];
  if (code <= 0xc6) return input.binary(sized(0xc4));
  if (code <= 0xc9) return extension(sized(0xc7));
  if (code <= 0xcb) return input.float(code === 0xca ? 4 : 8);
  if (code <= 0xcf) return String(sized(0xcc));
  if (code <= 0xd3) return String(BigInt.asIntN(8 << code - 0xd0, sized(0xd0)));
  if (code <= 0xd8) return extension(1 << code - 0xd4);
  if (code <= 0xdb) return input.text(sized(0xd9));
  return code <= 0xdd ? input.array(sized(0xdb), messagePackValue) : input.map(sized(0xdd), messagePackValue);
}

function cborValue(input) {
  const [code] = input.take(1);
  const [major, extra] = [code >> 5, code & 31];
  if (extra > 27 && !(extra === 31 && major >= 2 && major <= 5)) {
    throw new RangeError('a reserved code');
  }
  if (major === 7 && extra > 24) {
    return input.float(1 << extra - 24);
  }
  const number = extra < 24 ? BigInt(extra) : extra === 31 ? null : input.unsigned(1 << extra - 24);
  const chunks = () => input.repeat(null, cborValue).map(chunk => JSON.parse(chunk));
  switch (major) {
    case 0: return String(number);
    case 1: return String(-1n - number);
    case 2: return number === null ? `"${btoa(chunks().map(chunk => atob(chunk)).join(''))}"` : input.binary(number);
    case 3: return number === null ? JSON.stringify(chunks().join('')) : input.text(number);
    case 4: return input.array(number, cborValue);
    case 5: return input.map(number, cborValue);
    case 6: return `{"tag":${number},"value":${cborValue(input)}}`;
    default: return { 20: 'false', 21: 'true', 22: 'null', 23: 'null' }[number] ?? `{"simple":${number}}`;
  }
}

const whole = value => bytes => {
  const input = new Reader(bytes);
  const json = value(input);
  if (input.offset < bytes.length) {
    throw new RangeError('more follows the value');
  }
  return json;
};

export const messagePackToJson = whole(messagePackValue);

export const cborToJson = whole(cborValue);
