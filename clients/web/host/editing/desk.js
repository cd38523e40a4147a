// The encounters that the host is writing. All tabs of a browser share them, and each tab has its own one open.
/** @import { Plan } from "../roster.js" */
import { afterEachDraw, redraw } from "../../kit/dom.js";
import { closeSheets, withdrawUndo } from "../../kit/sheets.js";
import { recall, remember } from "../../kit/storage.js";
import { randomHex } from "../../net/connection.js";

const KEY = "plans";

/** @returns {Record<string, Plan>} */
function storedPlans() {
  /** @type {[string, { plans: Record<string, Plan> }][]} */
  const stored = recall(KEY, []);
  return new Map(stored).get("desk")?.plans ?? {};
}

/** Changes one plan in storage, and leaves the others as any tab last wrote them.
 * @param {string} id @param {Plan | undefined} plan */
const store = (id, plan) => remember(KEY, [["desk", { plans: { ...storedPlans(), [id]: plan } }]]);

export class Desk {
  /** By id. Forms change the open one in place. @type {Map<string, Plan>} */
  plans = new Map();
  /** It is kept with the tab's place in the history, so a reload opens it again, and a new visit shows the list. */
  openId = String(history.state?.plan ?? "");
  /** Each plan's JSON, when this tab last read or wrote it. @type {Map<string, string>} */
  #known = new Map();
  #listening = new AbortController();
  #stopWatching = afterEachDraw(() => this.#save());

  constructor() {
    this.#takeStored();
    // A page that comes back from the browser's cache has missed the storage events.
    for (const type of ["storage", "pageshow"])
      addEventListener(type, () => this.#takeStored(), { signal: this.#listening.signal });
  }

  /** @param {string} id Empty for the list. */
  open(id) {
    this.#save();
    this.openId = id;
    history.replaceState(id ? { plan: id } : null, "");
    this.#takeStored();
  }

  /** Opens it too. @param {Plan} plan */
  add(plan) {
    const id = randomHex(4);
    this.plans.set(id, plan);
    this.open(id);
  }

  /** @param {string} id @returns {() => void} Brings it back. */
  discard(id) {
    const plan = this.plans.get(id);
    this.plans.delete(id);
    this.#known.delete(id);
    store(id, undefined);
    return () => {
      if (plan) this.plans.set(id, plan);
      store(id, plan);
    };
  }

  close() {
    this.#save();
    this.#stopWatching();
    this.#listening.abort();
  }

  #save() {
    const plan = this.plans.get(this.openId);
    const json = JSON.stringify(plan);
    if (plan && json !== this.#known.get(this.openId) && store(this.openId, plan)) this.#known.set(this.openId, json);
  }

  /** Follows the other tabs. The open plan stays though another has discarded it, and is stored again if it changes. */
  #takeStored() {
    const stored = storedPlans();
    for (const id of this.#known.keys()) if (!stored[id] && id !== this.openId) this.plans.delete(id);
    for (const [id, plan] of Object.entries(stored)) {
      const json = JSON.stringify(plan);
      if (this.plans.has(id) && json === this.#known.get(id)) continue;
      // A form that is open here, or an Undo, would go on changing the plan as it was.
      if (id === this.openId && this.plans.has(id)) {
        closeSheets();
        withdrawUndo();
      }
      this.plans.set(id, plan);
      this.#known.set(id, json);
    }
    redraw();
  }
}
