// What keeps a draft from being played. The server finds it, and it is told in the form's words and marked there.
/** @import { Child, Doc } from "../../types.js" */
/** @import { Fault } from "../../wire.js" */
/** @import { Editor } from "../roster.js" */
import { Answer } from "../../kit/awaited.js";
import { afterEachDraw, h, redraw } from "../../kit/dom.js";
import { button, notice, words } from "../../kit/parts.js";
import { hasOpenSheet } from "../../kit/sheets.js";

/** @typedef {{ sheet?: Doc, trail: string[], problem: string }} Found `trail` has the labels that lead to the field. */

const TYPING_PAUSE_MS = 400;
const CONTROLS = "input, select, textarea, [role=group]";

/** The labels of the groups around a field, and then its own.
 * @param {Editor} editor @param {Doc} holder A sheet, or the encounter. @param {Fault["path"]} path */
function trailTo({ setup }, holder, path) {
  if (path.join() === "name" && "combatants" in holder) return ["Name of the encounter"];
  /** @param {string | number} step @param {number} place */
  function usualLabel(step, place) {
    if (typeof step === "number") return `${words(String(path[place - 1]).replace(/s$/, ""))} ${step + 1}`;
    return place === path.length - 1 ? words(step) : "";
  }
  const labels = path.map(
    (step, place) => setup.label?.(path.slice(0, place + 1), holder, setup.reference) ?? usualLabel(step, place),
  );
  return [...new Set(labels.filter(Boolean))];
}

/** @param {Element} control */
const labelOf = (control) =>
  control.getAttribute("aria-label") ?? control.closest("label")?.querySelector("span")?.textContent ?? "";

/** As far along the trail as the form goes. @param {Element} form @param {string[]} trail */
function controlAt(form, trail) {
  /** @type {HTMLElement | undefined} */
  let reached;
  for (const label of trail) {
    const controls = /** @type {HTMLElement[]} */ ([...(reached ?? form).querySelectorAll(CONTROLS)]);
    const named = controls.filter((each) => labelOf(each).toLowerCase() === label.toLowerCase());
    const isOutermost = (/** @type {Element} */ each) =>
      each.parentElement?.closest("[role=group]") === (reached ?? null);
    reached = named.find(isOutermost) ?? named[0] ?? reached;
  }
  return reached;
}

/** @param {Element} form @param {string[]} trail */
function mark(form, trail) {
  for (const marked of form.querySelectorAll("[aria-invalid]")) marked.removeAttribute("aria-invalid");
  controlAt(form, trail)?.setAttribute("aria-invalid", "true");
}

/** Opens the folds around the field, and puts the cursor in it. @param {Element} form @param {string[]} trail */
function reveal(form, trail) {
  const control = controlAt(form, trail);
  if (!control) return;
  for (const fold of form.querySelectorAll("details")) if (fold.contains(control)) fold.open = true;
  control.scrollIntoView({ block: "center" });
  const input = control.matches("[role=group]") ? control.querySelector("input, select, button") : control;
  if (input instanceof HTMLElement) input.focus({ preventScroll: true });
}

/** The open sheet's form, or else the editor. */
const topForm = () => [...document.querySelectorAll(".editor, dialog[open] form:has(.fault)")].at(-1);

export class FaultFinder {
  /** @type {Answer<Found | null>} */
  #answer = new Answer();
  #editor;
  #file;

  /** @param {Editor} editor @param {() => Doc} file The draft as it stands. */
  constructor(editor, file) {
    this.#editor = editor;
    this.#file = file;
  }

  /** The combatant who has the fault, if one has. */
  get sheet() {
    return this.#answer.value?.sheet;
  }

  /** @returns {Promise<Found | null>} */
  async #ask() {
    const encounter = this.#file();
    const [sheets, asked] = [[...encounter.combatants], structuredClone(encounter)];
    const { fault } = await this.#editor.ask({ type: "find_fault", encounter: asked });
    if (!fault) return null;
    const { path, problem } = fault;
    const [part, place, ...inSheet] = path;
    if (part !== "combatants" || typeof place !== "number")
      return { trail: trailTo(this.#editor, asked, path), problem };
    return { sheet: sheets[place], trail: trailTo(this.#editor, asked.combatants[place], inSheet), problem };
  }

  /** Whether the draft has a fault, with no pause for typing. False too if the server cannot say. */
  async findNow() {
    await this.#answer.run(this.#ask().catch(() => null));
    return Boolean(this.#answer.value);
  }

  /** Goes to the fault's field. @param {(sheet: Doc) => unknown} openForm */
  leadTo(openForm) {
    const { sheet, trail = [] } = this.#answer.value ?? {};
    const isInSheet = sheet && this.#editor.plan.encounter.combatants.includes(sheet);
    if (isInSheet) openForm(sheet);
    const stop = afterEachDraw(() => {
      const form = topForm();
      const isStillOpening = isInSheet && hasOpenSheet() && !form?.closest("dialog");
      if (isStillOpening) return;
      stop();
      if (form) reveal(form, trail);
    });
    redraw();
  }

  /** For the editor's foot. It does not look again while a sheet covers it. @param {() => unknown} show @returns {Child} */
  inEditor(show) {
    const found = this.#answer.value;
    /** @param {HTMLElement} node */
    const updated = (node) => {
      if (!hasOpenSheet()) this.#refresh();
      mark(/** @type {Element} */ (node.closest(".editor")), found && !found.sheet ? found.trail : []);
    };
    const who = found?.sheet ? [found.sheet.name || "Unnamed"] : [];
    return this.#notice(updated, [...who, ...(found?.trail ?? [])], show);
  }

  /** For the foot of a combatant's form. @returns {Child} */
  inSheet() {
    const found = this.#answer.value?.sheet && this.#answer.value;
    const trail = found?.trail ?? [];
    /** @param {HTMLElement} node */
    const updated = (node) => {
      this.#refresh();
      mark(/** @type {Element} */ (node.closest("form")), trail);
    };
    return this.#notice(updated, trail, () => reveal(/** @type {Element} */ (topForm()), trail), Boolean(found));
  }

  #refresh() {
    this.#answer.refresh(this.#file(), () => this.#ask(), TYPING_PAUSE_MS);
  }

  /** @param {(node: HTMLElement) => void} updated @param {string[]} place @param {() => unknown} show */
  #notice(updated, place, show, isShown = Boolean(this.#answer.value)) {
    const told = h("span.grow", place.length > 0 && h("strong", `${place.join(", ")}: `), this.#answer.value?.problem);
    const leader = place.length > 0 && button("Show me", show, { kind: "small" });
    return h("div.fault", { updated, hidden: !isShown }, isShown && notice("bad", h("div.row", told, leader)));
  }
}
