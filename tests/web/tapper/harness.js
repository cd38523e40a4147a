// Runs before the page. It gives the tapper the page's clock and a tap on its socket, and touches nothing else.
// The clock moves only when told to, so two taps are as far apart for the page on a busy machine as on an idle one.
{
  const tapper = (window.tapper ??= {});
  const nextFrame = () => new Promise(requestAnimationFrame);
  const realTimeout = setTimeout.bind(window);

  let now = 0;
  let lastTimer = 1e6;
  const timers = new Map();
  const epoch = Date.now();
  performance.now = () => now;
  Date.now = () => epoch + now;
  Object.defineProperty(Event.prototype, "timeStamp", { get: () => now });
  window.setTimeout = (action, delay, ...given) => {
    if (!delay) return realTimeout(action, 0, ...given);
    timers.set(++lastTimer, { due: now + delay, run: () => action(...given) });
    return lastTimer;
  };
  const realClear = clearTimeout.bind(window);
  window.clearTimeout = (id) => void (timers.delete(id) || realClear(id));

  async function passTime(milliseconds) {
    const end = now + milliseconds;
    for (;;) {
      const [next] = [...timers].filter(([, { due }]) => due <= end).sort(([, a], [, b]) => a.due - b.due);
      if (!next) break;
      const [id, { due, run }] = next;
      timers.delete(id);
      now = due;
      run();
      await new Promise(realTimeout);
    }
    now = end;
  }

  /** The commands sent since the tapper last asked, each with its `reply` once that has come. */
  const commands = [];
  const unanswered = new Map();
  /** What a slow line has not delivered yet, or null. */
  let delayed = null;
  let seq = -1;

  window.WebSocket = class extends WebSocket {
    constructor(url) {
      super(url);
      this.addEventListener("message", ({ data }) => {
        const frame = JSON.parse(data);
        if (["state", "update"].includes(frame.type)) seq = frame.seq;
        else if (frame.type !== "progress" && unanswered.has(frame.id)) {
          unanswered.get(frame.id).reply = frame;
          unanswered.delete(frame.id);
        }
      });
    }

    send(text) {
      const frame = JSON.parse(text);
      if (frame.id) unanswered.set(frame.id, frame);
      if (frame.type === "command") commands.push(frame);
      if (delayed) delayed.push(() => super.send(text));
      else super.send(text);
    }
  };

  const isWaiting = (until) =>
    !delayed && (unanswered.size > 0 || seq < until || [...document.querySelectorAll("link")].some(isLoading));
  const isLoading = (link) => link.rel === "stylesheet" && !link.sheet;

  /** Lets time pass, and then waits until the page has that commit, those modules and every answer, and is drawn. */
  tapper.settle = async ({ milliseconds = 0, until = 0, modules = [] }) => {
    await passTime(milliseconds);
    await Promise.all(modules.map((url) => import(url)));
    const deadline = new Date().getTime() + 60_000;
    do {
      if (new Date().getTime() > deadline) throw new Error(`Never settled: ${JSON.stringify([...unanswered])}`);
      await nextFrame();
    } while (isWaiting(until));
  };
  tapper.commands = () => commands;
  tapper.takeCommands = () => commands.splice(0);
  tapper.slowTheLine = () => void (delayed = []);
  tapper.freeTheLine = () => {
    for (const deliver of delayed) deliver();
    delayed = null;
  };

  // The browser's own list would take the next tap, wherever that fell.
  addEventListener("mousedown", (press) => press.target.closest?.("select") && press.preventDefault());
}
