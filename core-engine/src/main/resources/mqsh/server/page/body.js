// The views of a body. The broker decodes it; the other views show its bytes as the user chooses.
import { base64 } from './broker.js';

export const VIEWS = ['Decoded', 'Hex', 'Base64', 'UTF-8', 'UTF-16LE', 'UTF-16BE', 'Windows-1252', 'ISO-8859-2',
  'Windows-1251', 'Shift_JIS', 'EUC-KR', 'GB18030', 'Big5'];

const MAX_SHOWN_BYTES = 1 << 20;
const HEX_BYTES_PER_LINE = 8;

function hexDump(bytes) {
  const lines = [];
  for (let offset = 0; offset < bytes.length; offset += HEX_BYTES_PER_LINE) {
    const row = [...bytes.subarray(offset, offset + HEX_BYTES_PER_LINE)];
    const digits = row.map(byte => byte.toString(16).padStart(2, '0')).join(' ').padEnd(3 * HEX_BYTES_PER_LINE);
    lines.push(`${offset.toString(16).padStart(8, '0')}  ${digits} ${String.fromCharCode(...row).replace(/[^ -~]/g, '.')}`);
  }
  return lines.join('\n');
}

/**
 * Gives `{ text, remarks, isHex, isCut }`. `decoded` is the broker's reading, with `text` or else the unpacked `content`.
 * `bytes` may be only the start of the body, whose whole size is `size`.
 */
export function viewOf({ decoded, bytes, size }, view) {
  if (view === 'Decoded') {
    return { text: decoded.text ?? hexDump(decoded.content), remarks: decoded.remarks, isHex: !('text' in decoded), isCut: decoded.cut };
  }
  const start = bytes.subarray(0, MAX_SHOWN_BYTES);
  const isCut = start.length < size;
  if (view === 'Hex' || view === 'Base64') {
    return { text: view === 'Hex' ? hexDump(start) : base64(start), remarks: [], isHex: view === 'Hex', isCut };
  }
  // Text in an undeclared character set may be inside gzip, so the unpacked content is used where there is one.
  const [content, cut] = decoded.content ? [decoded.content, decoded.cut] : [start, isCut];
  try {
    return { text: new TextDecoder(view, { fatal: true }).decode(content, { stream: cut }), remarks: [], isHex: false, isCut: cut };
  } catch {
    return { text: hexDump(content), remarks: [`not ${view}`], isHex: true, isCut: cut };
  }
}
