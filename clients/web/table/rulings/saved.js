// Conditions that the GM has saved by name. They are in the campaign's library, so every device and encounter has them.
/** @import { Child, Doc, Saving, Table, Tool } from "../../types.js" */
/** @import { Condition } from "../../wire.js" */
import { Awaited } from "../../kit/awaited.js";
import { same } from "../../kit/differences.js";
import { h } from "../../kit/dom.js";
import { button } from "../../kit/parts.js";
import { closeSheets, offerUndo, toast } from "../../kit/sheets.js";

/** The last list that each table had, which shows while a fresh one is fetched. @type {WeakMap<Table, Awaited<Condition[]>>} */
const lists = new WeakMap();

let opened = 0;

export class SavedConditions {
  #table;
  #list;
  #at = `saved-${++opened}`;

  /** @param {Table} table */
  constructor(table) {
    this.#table = table;
    this.#list = lists.get(table) ?? new Awaited();
    lists.set(table, this.#list);
    this.#list.run(table.ask({ type: "conditions", rules: table.view.rules }).then(({ conditions }) => conditions));
  }

  /** @param {Saving} saves */
  #of({ type }) {
    return (this.#list.value ?? []).filter(({ command }) => command.type === type);
  }

  /** A button for each that fills the form in. @param {Saving} saves @param {object} draft @returns {Child} */
  picker(saves, draft) {
    const shown = saves.read(draft).name.trim();
    const one = (/** @type {Condition} */ saved) =>
      button(saved.name, () => fill(saves, draft, saved), { kind: "small", "aria-pressed": saved.name === shown });
    return this.#list.problem() || row("Saved", this.#of(saves).map(one));
  }

  /** A button for each that applies it at once. @param {Tool[]} tools For one combatant. */
  shortcuts(tools) {
    const [table, at] = [this.#table, this.#at];
    /** @param {Tool} tool @param {Saving} saves @param {Condition} saved */
    async function use(tool, saves, saved) {
      const draft = tool.initial?.() ?? {};
      fill(saves, draft, saved);
      if (await table.send({ ...tool.command(draft), text: tool.reason }, { at })) closeSheets();
    }
    const buttons = tools.flatMap((tool) => {
      const { saves } = tool;
      return saves
        ? this.#of(saves).map((saved) =>
            button(saved.name, () => use(tool, saves, saved), { kind: "small", icon: "plus" }),
          )
        : [];
    });
    return [row("Add a saved condition", buttons), table.refusal(at)];
  }

  /** To save what the form holds, and to forget what is saved under its name. @param {Saving} saves @param {object} draft */
  buttons(saves, draft) {
    const { type } = saves;
    const read = saves.read(draft);
    const [name, command] = [read.name.trim(), { type, ...read.fields }];
    const old = this.#of(saves).find((each) => each.name === name);
    const restore = () => old && this.#keep(name, type, old.command);
    const save = async () => {
      if (!(await this.#keep(name, type, command))) return;
      if (old) offerUndo(`The saved ${name} is replaced.`, restore);
      else toast(`${name} is saved for this campaign.`);
    };
    const forget = async () => (await this.#keep(name, type, null)) && offerUndo(`${name} is forgotten.`, restore);
    const isSaved = old && same(inOrder(old.command), inOrder(command));
    return h(
      "div.wrap",
      button("Save for later", save, { kind: "small", icon: "book", disabled: !name || isSaved }),
      old && button(`Forget ${name}`, forget, { kind: "small quiet", icon: "trash" }),
    );
  }

  /** False if it was refused. @param {string} name @param {string} kind @param {Doc | null} command */
  async #keep(name, kind, command) {
    const table = this.#table;
    try {
      const { conditions } = await table.ask({ type: "condition", rules: table.view.rules, name, kind, command });
      await this.#list.run(Promise.resolve(conditions));
      return true;
    } catch (error) {
      toast(/** @type {Error} */ (error).message);
      return false;
    }
  }
}

/** @param {Saving} saves @param {object} draft @param {Condition} saved */
function fill(saves, draft, { command: { type, ...fields } }) {
  saves.fill(draft, structuredClone(fields));
}

/** @param {Doc} command */
const inOrder = (command) =>
  Object.entries(command)
    .filter(([, value]) => value !== undefined)
    .sort(([one], [other]) => one.localeCompare(other));

/** @param {string} label @param {Child[]} buttons */
const row = (label, buttons) =>
  buttons.length > 0 &&
  h("div.field", h("span.label", label), h("div.wrap", { role: "group", "aria-label": label }, buttons));
