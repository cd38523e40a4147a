// SHA-256 (FIPS 180-4) and its HMAC (RFC 2104). A page on plain http has no `crypto.subtle`.

const BLOCK = 64;

/** @param {number} count */
function firstPrimes(count) {
  /** @type {number[]} */
  const primes = [];
  for (let number = 2; primes.length < count; number++) {
    if (primes.every((prime) => number % prime)) primes.push(number);
  }
  return primes;
}

/** The first 32 bits after the point of a square or cube root. Whole numbers make it exact in every browser.
 * @param {number} number @param {bigint} degree */
function rootBits(number, degree) {
  const scaled = BigInt(number) << (32n * degree);
  let root = 0n;
  for (let bit = 1n << 40n; bit; bit >>= 1n) {
    if ((root | bit) ** degree <= scaled) root |= bit;
  }
  return Number(BigInt.asIntN(32, root));
}

const FIRST_STATE = Int32Array.from(firstPrimes(8), (prime) => rootBits(prime, 2n));
const ROUND_CONSTANTS = Int32Array.from(firstPrimes(64), (prime) => rootBits(prime, 3n));
const HEX_OF_BYTE = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, "0"));

const schedule = new Int32Array(64);
const lastBlocks = new Uint8Array(2 * BLOCK);
const lastBlocksView = new DataView(lastBlocks.buffer);
const encoder = new TextEncoder();

/** @param {number} word @param {number} bits */
const rotate = (word, bits) => (word >>> bits) | (word << (32 - bits));

/** Mixes the block that starts `at` into the state. @param {Int32Array} state @param {Uint8Array} bytes @param {number} at */
function compress(state, bytes, at) {
  for (let round = 0; round < 16; round++, at += 4) {
    schedule[round] = (bytes[at] << 24) | (bytes[at + 1] << 16) | (bytes[at + 2] << 8) | bytes[at + 3];
  }
  for (let round = 16; round < 64; round++) {
    const far = schedule[round - 15];
    const near = schedule[round - 2];
    const farMixed = rotate(far, 7) ^ rotate(far, 18) ^ (far >>> 3);
    const nearMixed = rotate(near, 17) ^ rotate(near, 19) ^ (near >>> 10);
    schedule[round] = schedule[round - 16] + farMixed + schedule[round - 7] + nearMixed;
  }
  let { 0: a, 1: b, 2: c, 3: d, 4: e, 5: f, 6: g, 7: h } = state;
  for (let round = 0; round < 64; round++) {
    const choice = (e & f) ^ (~e & g);
    const majority = (a & b) ^ (a & c) ^ (b & c);
    const eMixed = rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25);
    const aMixed = rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22);
    const sum = (h + eMixed + choice + ROUND_CONSTANTS[round] + schedule[round]) | 0;
    h = g;
    g = f;
    f = e;
    e = (d + sum) | 0;
    d = c;
    c = b;
    b = a;
    a = (sum + aMixed + majority) | 0;
  }
  state[0] += a;
  state[1] += b;
  state[2] += c;
  state[3] += d;
  state[4] += e;
  state[5] += f;
  state[6] += g;
  state[7] += h;
}

/** @param {Uint8Array} bytes */
export function sha256(bytes) {
  const state = FIRST_STATE.slice();
  const left = bytes.length % BLOCK;
  const whole = bytes.length - left;
  for (let at = 0; at < whole; at += BLOCK) compress(state, bytes, at);

  // What is left is followed by a one bit, zeros, and the length in bits as eight bytes.
  const end = left + 9 <= BLOCK ? BLOCK : 2 * BLOCK;
  lastBlocks.fill(0).set(bytes.subarray(whole));
  lastBlocks[left] = 0x80;
  lastBlocksView.setBigUint64(end - 8, BigInt(bytes.length) * 8n);
  for (let at = 0; at < end; at += BLOCK) compress(state, lastBlocks, at);

  const digest = new Uint8Array(32);
  for (let place = 0; place < 32; place++) digest[place] = state[place >> 2] >>> (24 - 8 * (place % 4));
  return digest;
}

/** @param {Uint8Array} key @param {Uint8Array} message */
export function hmacSha256(key, message) {
  const shortKey = key.length > BLOCK ? sha256(key) : key;
  /** @param {number} pad @param {Uint8Array} bytes */
  const keyedHash = (pad, bytes) => {
    const joined = new Uint8Array(BLOCK + bytes.length);
    for (let place = 0; place < BLOCK; place++) joined[place] = pad ^ (place < shortKey.length ? shortKey[place] : 0);
    joined.set(bytes, BLOCK);
    return sha256(joined);
  };
  return keyedHash(0x5c, keyedHash(0x36, message));
}

/** @param {string} text */
export const utf8 = (text) => encoder.encode(text);

/** @param {Uint8Array} bytes */
export const hex = (bytes) => Array.from(bytes, (byte) => HEX_OF_BYTE[byte]).join("");

/** A text's hash, as a log writes it. @param {string} text */
export const hashOf = (text) => hex(sha256(utf8(text)));
