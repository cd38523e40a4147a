// From a file's bytes to its lines, however an editor or a chat has saved them.
/** @import { Line } from "./types.js" */
import { NotALog } from "./reading.js";
import { utf8 } from "./sha256.js";

const LINE_FEED = 10;
const RETURN = 13;
const LONGEST_LINE_MB = 16;

/** A log starts with ASCII or a byte-order mark, so its zero bytes tell the encoding. @param {Uint8Array} bytes */
function encodingOf([first, second, third, fourth]) {
  if (first === 0 && second === 0) return "utf-32be";
  if (first === 0 || (first === 0xfe && second === 0xff)) return "utf-16be";
  if (second === 0 || (first === 0xff && second === 0xfe)) return third === 0 && fourth === 0 ? "utf-32le" : "utf-16le";
  return "utf-8";
}

/** `TextDecoder` has no UTF-32. @param {Uint8Array} bytes @param {boolean} littleEndian */
function decodeUtf32(bytes, littleEndian) {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  let text = "";
  for (let at = 0; at < bytes.length; at += 4) text += String.fromCodePoint(view.getUint32(at, littleEndian));
  return text;
}

/** @param {Uint8Array} bytes */
function asUtf8(bytes) {
  const encoding = encodingOf(bytes);
  if (encoding === "utf-8") return bytes;
  try {
    if (encoding.startsWith("utf-32")) return utf8(decodeUtf32(bytes, encoding === "utf-32le"));
    return utf8(new TextDecoder(encoding, { fatal: true }).decode(bytes));
  } catch {
    throw new NotALog(`The file starts as ${encoding.toUpperCase()} text, and is cut off or damaged further on.`);
  }
}

const strictUtf8 = new TextDecoder("utf-8", { fatal: true });
const western = new TextDecoder("windows-1252");

/** @param {Uint8Array} bytes @param {number} number @returns {Line} */
function decodeLine(bytes, number) {
  if (bytes.length > LONGEST_LINE_MB * 2 ** 20) {
    throw new NotALog(`Line ${number} is over ${LONGEST_LINE_MB} MB long, which no line of a log is.`);
  }
  try {
    return { number, text: strictUtf8.decode(bytes).trim() };
  } catch {
    return { number, text: western.decode(bytes).trim(), guessed: true };
  }
}

/** Each line but blank ones and code fences, decoded only when it is asked for.
 * @param {Uint8Array} file @returns {Generator<Line>} */
export function* linesOf(file) {
  const bytes = asUtf8(file);
  for (let start = 0, number = 1; start < bytes.length; number++) {
    let end = start;
    while (end < bytes.length && bytes[end] !== LINE_FEED && bytes[end] !== RETURN) end++;
    const line = decodeLine(bytes.subarray(start, end), number);
    if (line.text && !line.text.startsWith("```")) yield line;
    start = end + (bytes[end] === RETURN && bytes[end + 1] === LINE_FEED ? 2 : 1);
  }
}
