// One websocket that comes back by itself, and sends again whatever was not answered.
/** @import { Ask, Frame, Frames, Message } from "../types.js" */
import { redraw } from "../kit/dom.js";

const QUIET = 10_000;
const PATIENCE = 6_000;
const LONGEST_PAUSE = 3_000;
/** The server would do these twice, so a lost answer is reported instead. */
const ONLY_ONCE = new Set(["create", "pick", "fork", "load", "next", "simulate"]);
const SLOW = new Set([...ONLY_ONCE, "import", "read", "timeline"]);

export class Refused extends Error {
  /** @param {string} code @param {string} message */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/** `crypto.randomUUID` is missing on plain http. @param {number} bytes */
export function randomHex(bytes) {
  return Array.from(crypto.getRandomValues(new Uint8Array(bytes)), (n) => n.toString(16).padStart(2, "0")).join("");
}

/** @typedef {{ message: Message & { id: string }, sent: boolean, resolve(result: any): void, reject(error: Refused): void, progress?(frame: Frames["progress"]): void }} Asked */

export class Connection {
  /** Whether the greeting has been answered in full. */
  ready = false;
  /** Whether an attempt has failed since then. */
  down = false;
  /** Why the server turned the greeting away for good. @type {Refused | null} */
  failure = null;
  /** @type {Map<string, Asked>} */
  #asked = new Map();
  /** @type {WebSocket | null} */
  #socket = null;
  #pause = 100;
  #timer = 0;
  #stopped = new AbortController();

  /**
   * @param {() => Message} greeting The first message on each new socket.
   * @param {(frame: Frame) => void} hear Gets every frame that answers no `ask`.
   */
  constructor(greeting, hear) {
    this.greeting = greeting;
    this.hear = hear;
    const { signal } = this.#stopped;
    // A phone that wakes has a socket that looks open and is not.
    const wake = () => document.hidden || (this.#socket ? this.#probe() : this.#open());
    document.addEventListener("visibilitychange", wake, { signal });
    addEventListener("online", wake, { signal });
    this.#open();
  }

  /** @type {Ask} */
  ask = (message, progress) => {
    if (this.failure) return Promise.reject(this.failure);
    return new Promise((resolve, reject) => {
      const asked = {
        message: { .../** @type {Message} */ (message), id: randomHex(8) },
        sent: false,
        resolve,
        reject,
        progress,
      };
      this.#asked.set(asked.message.id, asked);
      this.#send(asked);
    });
  };

  close() {
    this.#stopped.abort();
    this.#hangUp();
  }

  /** @param {Asked} asked */
  #send(asked) {
    if (!this.ready || asked.sent) return;
    asked.sent = true;
    this.#socket?.send(JSON.stringify(asked.message));
    this.#after(PATIENCE / 3, () => this.#probe());
  }

  #open() {
    const url = new URL("ws", location.href);
    url.protocol = location.protocol === "https:" ? "wss:" : "ws:";
    const socket = (this.#socket = new WebSocket(url));
    socket.onopen = () => socket.send(JSON.stringify(this.greeting()));
    socket.onmessage = (event) => this.#receive(JSON.parse(event.data));
    socket.onclose = () => this.#lost();
    this.#after(QUIET + PATIENCE, () => this.#lost());
  }

  /** @param {number} delay @param {() => void} action */
  #after(delay, action) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, delay);
  }

  #probe() {
    if (!this.ready) return;
    this.#socket?.send('{"type":"ping","id":"ping"}');
    // The server answers in turn, so a pong waits behind slow work.
    const slow = [...this.#asked.values()].some(({ message }) => SLOW.has(message.type));
    this.#after(slow ? 20 * PATIENCE : PATIENCE, () => this.#lost());
  }

  #hangUp() {
    clearTimeout(this.#timer);
    if (this.#socket) this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket?.close();
    this.#socket = null;
    this.ready = false;
  }

  #lost() {
    this.#hangUp();
    this.down = true;
    for (const [id, asked] of this.#asked) {
      if (asked.sent && ONLY_ONCE.has(asked.message.type)) {
        this.#asked.delete(id);
        asked.reject(new Refused("connection_lost", "The connection dropped before the server answered."));
      }
      asked.sent = false;
    }
    this.#after(this.#pause * (1 + Math.random() / 2), () => this.#open());
    this.#pause = Math.min(this.#pause * 2, LONGEST_PAUSE);
    redraw();
  }

  /** @param {Frame} frame */
  #receive(frame) {
    this.#after(QUIET, () => (this.ready ? this.#probe() : this.#lost()));
    const id = ("id" in frame && frame.id) || "";
    if (id === "ping") return;
    const asked = this.#asked.get(id);
    if (asked) this.#settle(asked, frame);
    else if (frame.type === "error") this.#turnedAway(frame);
    else {
      this.hear(frame);
      const moreToCome = frame.type === "presence" || ("behind" in frame && frame.behind);
      if (!this.ready && !moreToCome) this.#greeted();
    }
    redraw();
  }

  #greeted() {
    this.ready = true;
    this.down = false;
    this.#pause = 100;
    for (const asked of this.#asked.values()) this.#send(asked);
  }

  /** @param {Asked} asked @param {Frame} frame */
  #settle(asked, frame) {
    if (frame.type === "progress") return asked.progress?.(frame);
    if ("retry" in frame && frame.retry) {
      asked.sent = false;
      return void setTimeout(() => this.#send(asked), frame.retry * 1000);
    }
    this.#asked.delete(asked.message.id);
    if (frame.type === "rejected" || frame.type === "error") asked.reject(new Refused(frame.code, frame.message));
    else asked.resolve(frame.type === "answer" ? frame.result : frame);
  }

  /** @param {Frames["error"]} frame */
  #turnedAway({ code, message, retry }) {
    if (retry) return this.#lost();
    const refused = new Refused(code, message);
    if (this.ready && ["bad_message", "too_deep"].includes(code)) {
      // An unreadable message has no id to answer with, but answers come in the order asked.
      const [oldest] = this.#asked.values();
      if (oldest) this.#settle(oldest, { type: "error", id: oldest.message.id, code, message });
      return;
    }
    this.failure = refused;
    this.close();
    for (const asked of this.#asked.values()) asked.reject(refused);
  }
}
