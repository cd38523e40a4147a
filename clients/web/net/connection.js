// One websocket that comes back by itself, and sends again whatever was not answered.
/** @import { Ask, Frame, Frames, Message } from "../types.js" */
import { redraw } from "../kit/dom.js";

/** In milliseconds: the silence after which the server is pinged, and the wait for its answer. */
const PING_AFTER = 10_000;
const ANSWER_TIMEOUT = 6_000;
const MAX_RECONNECT_DELAY = 3_000;
/** The server would do these twice, so a lost answer is reported instead. */
const ONLY_ONCE = new Set([
  "create",
  "pick",
  "fork",
  "load",
  "next",
  "simulate",
  "test_ping",
  "save_campaign",
  "bring_campaign",
]);
const SLOW = new Set([...ONLY_ONCE, "import", "read", "timeline", "recap", "luck", "viewer"]);

export class Refused extends Error {
  /** @param {string} code @param {string} message
   * @param {Pick<Frames["rejected"], "waivable" | "path" | "problem">} [more] */
  constructor(code, message, { waivable = false, path = [], problem = "" } = {}) {
    super(message);
    this.code = code;
    this.waivable = waivable;
    this.path = path;
    this.problem = problem;
  }
}

/** `crypto.randomUUID` is missing on plain http. @param {number} bytes */
export function randomHex(bytes) {
  return Array.from(crypto.getRandomValues(new Uint8Array(bytes)), (n) => n.toString(16).padStart(2, "0")).join("");
}

/** @typedef {{ message: Message & { id: string }, sent: boolean, unsent?: object, resolve(result: any): void, reject(error: Refused): void, progress?(frame: Frames["progress"]): void }} Request `unsent` is the message as it was asked, until it first leaves. */

export class Connection {
  /** Whether the greeting has been answered in full. */
  ready = false;
  /** Whether an attempt has failed since then. */
  down = false;
  /** Why the server turned the greeting away for good. @type {Refused | null} */
  failure = null;
  /** @type {Map<string, Request>} */
  #requests = new Map();
  /** @type {WebSocket | null} */
  #socket = null;
  #reconnectDelay = 100;
  #timer = 0;
  #stopped = new AbortController();

  /**
   * @param {() => Message} greeting The first message on each new socket.
   * @param {(frame: Frame) => void} onframe Gets every frame that answers no `ask`.
   */
  constructor(greeting, onframe) {
    this.greeting = greeting;
    this.onframe = onframe;
    const { signal } = this.#stopped;
    // A phone that wakes has a socket that looks open and is not.
    const wake = () => {
      if (document.hidden) return;
      if (this.#socket) this.#ping();
      else this.#open();
    };
    document.addEventListener("visibilitychange", wake, { signal });
    addEventListener("online", wake, { signal });
    this.#open();
  }

  /** @type {Ask} */
  ask = (message, progress) => {
    if (this.failure) return Promise.reject(this.failure);
    return new Promise((resolve, reject) => {
      const request = {
        message: { .../** @type {Message} */ (message), id: randomHex(8) },
        sent: false,
        unsent: message,
        resolve,
        reject,
        progress,
      };
      this.#requests.set(request.message.id, request);
      this.#send(request);
    });
  };

  /** @param {object} message The very object that was asked. */
  isUnsent(message) {
    return [...this.#requests.values()].some(({ unsent }) => unsent === message);
  }

  /** Takes back a message that has never been sent. @param {object} message */
  withdraw(message) {
    for (const [id, { unsent, reject }] of this.#requests) {
      if (unsent === message && this.#requests.delete(id)) reject(new Refused("withdrawn", "It was not sent."));
    }
  }

  close() {
    this.#stopped.abort();
    this.#hangUp();
  }

  get closed() {
    return this.#stopped.signal.aborted;
  }

  /** @param {Request} request */
  #send(request) {
    if (!this.ready || request.sent) return;
    request.sent = true;
    request.unsent = undefined;
    this.#socket?.send(JSON.stringify(request.message));
    this.#setTimer(ANSWER_TIMEOUT / 3, () => this.#ping());
  }

  #open() {
    const url = new URL("ws", location.href);
    url.protocol = location.protocol === "https:" ? "wss:" : "ws:";
    const socket = (this.#socket = new WebSocket(url));
    socket.onopen = () => socket.send(JSON.stringify(this.greeting()));
    socket.onmessage = (event) => this.#receive(JSON.parse(event.data));
    socket.onclose = () => this.#lost();
    this.#setTimer(PING_AFTER + ANSWER_TIMEOUT, () => this.#lost());
  }

  /** @param {number} delay @param {() => void} action */
  #setTimer(delay, action) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, delay);
  }

  #ping() {
    if (!this.ready) return;
    this.#socket?.send('{"type":"ping","id":"ping"}');
    // The server answers in turn, so a pong waits behind slow work.
    const slow = [...this.#requests.values()].some(({ message }) => SLOW.has(message.type));
    this.#setTimer(slow ? 20 * ANSWER_TIMEOUT : ANSWER_TIMEOUT, () => this.#lost());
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
    for (const [id, request] of this.#requests) {
      if (request.sent && ONLY_ONCE.has(request.message.type)) {
        this.#requests.delete(id);
        request.reject(new Refused("connection_lost", "The connection dropped before the server answered."));
      }
      request.sent = false;
    }
    this.#setTimer(this.#reconnectDelay * (1 + Math.random() / 2), () => this.#open());
    this.#reconnectDelay = Math.min(this.#reconnectDelay * 2, MAX_RECONNECT_DELAY);
    redraw();
  }

  /** @param {Frame} frame */
  #receive(frame) {
    this.#setTimer(PING_AFTER, () => (this.ready ? this.#ping() : this.#lost()));
    const id = ("id" in frame && frame.id) || "";
    if (id === "ping") return;
    const request = this.#requests.get(id);
    if (request) this.#settle(request, frame);
    else if (frame.type === "error") this.#failOrRetry(frame);
    else {
      this.onframe(frame);
      const moreToCome = frame.type === "presence" || ("behind" in frame && frame.behind);
      if (!this.ready && !moreToCome) this.#greeted();
    }
    redraw();
  }

  #greeted() {
    this.ready = true;
    this.down = false;
    this.#reconnectDelay = 100;
    for (const request of this.#requests.values()) this.#send(request);
  }

  /** @param {Request} request @param {Frame} frame */
  #settle(request, frame) {
    if (frame.type === "progress") return request.progress?.(frame);
    if ("retry" in frame && frame.retry) {
      request.sent = false;
      return void setTimeout(() => this.#send(request), frame.retry * 1000);
    }
    this.#requests.delete(request.message.id);
    if (frame.type === "rejected" || frame.type === "error")
      request.reject(new Refused(frame.code, frame.message, frame));
    else request.resolve(frame.type === "answer" ? frame.result : frame);
  }

  /** @param {Frames["error"]} frame */
  #failOrRetry({ code, message, retry }) {
    if (retry) return this.#lost();
    const refused = new Refused(code, message);
    if (this.ready && ["bad_message", "too_deep"].includes(code)) {
      // An unreadable message has no id to answer with, but answers come in the order asked.
      const [oldest] = this.#requests.values();
      if (oldest) this.#settle(oldest, { type: "error", id: oldest.message.id, code, message });
      return;
    }
    this.fail(refused);
  }

  /** The link no longer works, so nothing more is tried. @param {Refused} refused */
  fail(refused) {
    this.failure = refused;
    this.close();
    for (const request of this.#requests.values()) request.reject(refused);
  }
}
