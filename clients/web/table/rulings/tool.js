// A command with a form, in a sheet with its reason, its button and its refusal.
/** @import { Command, Shortcut, Table, Tool } from "../../types.js" */
import { Awaited } from "../../kit/awaited.js";
import { h } from "../../kit/dom.js";
import { bind, form, submitButton, textField } from "../../kit/fields.js";
import { menuItem } from "../../kit/parts.js";
import { closeSheets, openSheet, toast } from "../../kit/sheets.js";
import { Vetting } from "../prompts/vetting.js";
import { frozenIf } from "../prompts/waiting.js";
import { forGm } from "./for-gm.js";
import { offerToUndoRuling } from "./undo.js";

let opened = 0;

/** @param {Table} table @param {Tool | Shortcut} tool @param {{ wide?: boolean }} [options] */
export function openTool(table, tool, options) {
  if ("corrects" in tool) openCorrection(table, { ...tool.corrects, amendment: tool.label });
  else openForm(table, tool, options);
}

/** Few fights have a dispute, so its sheet is fetched when it is wanted.
 * @param {Table} table @param {import("./correction.js").Subject} subject */
export function openCorrection(table, subject) {
  import("./correction.js").then(
    ({ open }) => open(table, subject),
    (error) => toast(error.message),
  );
}

/** For a verdict's form. It shows nothing until there is some, and nothing if it cannot be loaded.
 * @param {Table} table @param {number} challenge @param {{ reason: string }} typed */
export function precedentFor(table, challenge, typed) {
  const loading = import("../../chronicle/precedent.js").then(({ precedent }) => precedent(table, challenge, typed));
  const loaded = new Awaited(loading);
  return () => loaded.value?.();
}

/** Only the GM's page fetches these. @param {Table} table */
export const savedConditions = (table) =>
  new Awaited(import("./saved.js").then(({ SavedConditions }) => new SavedConditions(table)));

/** @param {Table} table @param {Tool} tool @param {{ wide?: boolean }} [options] */
function openForm(table, tool, options) {
  const opening = ++opened;
  const draft = tool.initial?.() ?? {};
  const typed = { reason: "" };
  const precedent = tool.challenge ? precedentFor(table, tool.challenge, typed) : null;
  const { saves } = tool;
  const saved = saves && savedConditions(table);

  /** A refusal is of the form as it was sent, and goes once that is changed. */
  const place = () => `tool-${opening}-${JSON.stringify(draft)}`;

  const vetting = new Vetting(table);

  function commandOfForm() {
    /** @type {Command} */
    const command = { ...tool.command(draft) };
    if (tool.reason) command.text = typed.reason.trim() || command.text || tool.reason;
    return command;
  }

  /** @param {HTMLElement} foot */
  function vet(foot) {
    const isFilledIn = !tool.unchanged?.(draft) && !foot.closest("form")?.matches(":invalid");
    if (isFilledIn && !table.busy(place())) vetting.ask(place(), commandOfForm);
  }

  async function submit() {
    if (tool.unchanged?.(draft)) return;
    const command = commandOfForm();
    const undoable = tool.undo?.(draft);
    const session = /** @type {import("../session.js").Session} */ (table);
    const accepted = await session.submit(command, { at: place() });
    if (!accepted) return;
    closeSheets();
    if (undoable) offerToUndoRuling(session, undoable, accepted.seq);
  }

  const reason = () =>
    tool.reason && textField("Reason", bind(typed, "reason"), { placeholder: tool.reason, maxlength: 2000 });
  function body() {
    const at = place();
    const [busy, unchanged] = [table.busy(at), tool.unchanged?.(draft)];
    const barred = !busy && !unchanged && vetting.notice(at);
    return form(
      submit,
      table.gm && tool.reason && !options?.wide && forGm.heldActNotice(table),
      tool.hint && h("p.muted", tool.hint),
      frozenIf(
        busy,
        saves && saved?.value?.picker(saves, draft),
        tool.form?.(draft),
        saves && saved?.value?.buttons(saves, draft),
        !options?.wide && reason(),
        precedent?.(),
      ),
      // Below a whole board, the reason would be missed.
      h(
        "div.foot.stack",
        { updated: vet },
        frozenIf(busy, options?.wide && reason()),
        table.refusal(at) || barred,
        submitButton(tool.verb ?? tool.label, { disabled: busy || unchanged, kind: barred ? "barred" : "primary" }),
      ),
    );
  }
  openSheet(tool.label, body, options);
}

/** @param {Table} table @param {Tool | Shortcut} tool */
export function toolItem(table, tool) {
  return menuItem(tool.icon ?? "scales", tool.label, tool.hint, () => table.use(tool));
}
