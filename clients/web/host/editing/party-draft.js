// The party in a draft of the next encounter. The forms change copies of their sheets, and the draft keeps the party as
// it was last seen, so the GM's edits are the difference. The server lays that difference over the party as it stands.
/** @import { Doc } from "../../types.js" */
/** @import { Party, PartyPreview } from "../../wire.js" */
/** @import { Editor, Plan } from "../roster.js" */
/** @import { References } from "./references.js" */
import { changedFields, same } from "../../kit/differences.js";
import { redraw } from "../../kit/dom.js";
import { words } from "../../kit/parts.js";
import { offerUndo } from "../../kit/sheets.js";
import { idFor } from "./newcomers.js";
import { dropReferences, restoreReferences } from "./references.js";

/**
 * @typedef {object} PartyPlan What a draft of the next encounter has beside a `Plan`.
 * @property {Party} seen
 * @property {Record<string, { sheet: Doc, references?: References }>} aside Those who do not come, with their edits.
 * @property {string[]} retire
 * @property {string[]} [clashes] What play has changed of the GM's edits, in words, until the GM has read it.
 */
/** @typedef {{ id: string, part: string, sheet: Doc, isAway: boolean }} Member A character or a belonging. */

const PACE = ["slow", "typed_dice"];

/** Less any characters of another game system. @param {Party} party @returns {Member[]} */
function membersOf({ characters = {}, belongings = {}, sitting_out = [], left_behind = [], made_for = {} }) {
  const away = [...sitting_out, ...left_behind];
  return Object.entries({ combatants: characters, ...belongings })
    .flatMap(([part, own]) =>
      Object.entries(own).map(([id, sheet]) => ({ id, part, sheet, isAway: away.includes(id) })),
    )
    .filter(({ id }) => !Object.hasOwn(made_for, id));
}

export class PartyDraft {
  /** The latest exchange with the server. They take turns. @type {Promise<unknown>} */
  #exchange = Promise.resolve();
  #isRefreshWaiting = false;
  /** From then on the party has these edits in it. The draft stays as it was, in case the Next is taken back. */
  isSent = false;

  /** @param {Editor & { plan: Plan & PartyPlan }} editor */
  constructor(editor) {
    this.editor = editor;
    this.plan = editor.plan;
  }

  /** As the server last gave them. */
  get members() {
    return membersOf(this.plan.seen);
  }

  /** @param {string} part @returns {Doc[]} */
  #entries(part) {
    return this.plan.encounter[part] ?? [];
  }

  /** @param {Member} member */
  comes({ id, part }) {
    return this.#entries(part).some((each) => each.id === id);
  }

  /** With the GM's edits. @param {Member} member @returns {Doc} */
  sheetOf({ id, part, sheet }) {
    const aside = Object.hasOwn(this.plan.aside, id) && this.plan.aside[id].sheet;
    return this.#entries(part).find((each) => each.id === id) ?? (aside || sheet);
  }

  /** @param {Member} member */
  leave(member) {
    const [sheet, entries] = [this.sheetOf(member), this.#entries(member.part)];
    if (!entries.includes(sheet)) return;
    entries.splice(entries.indexOf(sheet), 1);
    const references = member.part === "combatants" ? dropReferences(this.editor, sheet) : undefined;
    this.plan.aside[member.id] = { sheet, references };
  }

  /** In each list the party comes first, as on the server. @param {Member} member */
  bring(member) {
    if (this.comes(member)) return;
    const { plan, members } = this;
    const sheet = structuredClone(this.sheetOf(member));
    const ahead = members.slice(
      0,
      members.findIndex(({ id }) => id === member.id),
    );
    const place = ahead.filter((each) => each.part === member.part && this.comes(each)).length;
    (plan.encounter[member.part] ??= []).splice(place, 0, sheet);
    restoreReferences(this.editor, sheet, plan.aside[member.id]?.references);
    delete plan.aside[member.id];
    plan.retire = plan.retire.filter((id) => id !== member.id);
  }

  /** The changed fields of each, and what they were. @param {Member[]} members */
  #edits(members) {
    /** @type {{ changes: Record<string, Doc>, was: Record<string, Doc> }} */
    const edits = { changes: {}, was: {} };
    for (const member of members) {
      const [seen, edited] = [member.sheet, this.sheetOf(member)];
      const fields = changedFields(seen, edited);
      const valuesIn = (/** @type {Doc} */ sheet) =>
        Object.fromEntries(fields.map((each) => [each, sheet[each] ?? null]));
      if (fields.length) [edits.changes[member.id], edits.was[member.id]] = [valuesIn(edited), valuesIn(seen)];
    }
    // With what the others had, the server can tell who has since been handed an item that the GM has edited.
    const changed = new Set(Object.values(edits.changes).flatMap(Object.keys));
    for (const { id, sheet } of this.members)
      for (const field of changed) if (field in sheet) (edits.was[id] ??= {})[field] = sheet[field];
    return structuredClone(edits);
  }

  /** The fields of a `next` message. Of the party, only what the GM has changed is in it. @param {Doc} file */
  message(file) {
    const { members } = this;
    const encounter = { ...file };
    for (const { id, part } of members) {
      if (encounter[part]) encounter[part] = encounter[part].filter((/** @type {Doc} */ each) => each.id !== id);
    }
    const moved = members.filter((each) => this.comes(each) === each.isAway);
    return {
      encounter,
      ...this.#edits(members.filter((each) => this.comes(each))),
      sit_out: moved.filter(({ isAway }) => !isAway).map(({ id }) => id),
      bring: moved.filter(({ isAway }) => isAway).map(({ id }) => id),
      retire: this.plan.retire,
    };
  }

  /** Brings the copies up to date with play. However many commits come meanwhile, one more question covers them. */
  async refresh() {
    if (this.#isRefreshWaiting) return;
    this.#isRefreshWaiting = true;
    await this.#exchange;
    this.#isRefreshWaiting = false;
    await this.restate([]);
  }

  /** Takes any of these sheets that describes a character as that character's, who then comes. Gives the others.
   * @param {Doc[]} sheets @returns {Promise<Doc[]>} */
  restate(sheets) {
    const done = this.#exchange.then(async () => {
      const before = new Map(this.members.map((member) => [member.id, structuredClone(this.sheetOf(member))]));
      const { stated } = await this.#preview(sheets);
      const updated = this.members.filter(({ id }) => stated.includes(id));
      for (const member of updated) this.bring(member);
      if (updated.length) this.#offerAsTheyWere(updated, before);
      redraw();
      return sheets.filter((_, place) => !stated[place]);
    });
    this.#exchange = done.catch(() => {});
    return done;
  }

  /** Undo takes back only what the file changed, since play may change the rest meanwhile.
   * @param {Member[]} updated @param {Map<string, Doc>} before */
  #offerAsTheyWere(updated, before) {
    const restated = updated.map((member) => {
      const was = before.get(member.id) ?? member.sheet;
      return { member, values: changedFields(was, this.sheetOf(member)).map((field) => [field, was[field]]) };
    });
    offerUndo(`Updated from the file: ${updated.map(({ sheet }) => sheet.name).join(", ")}.`, () => {
      for (const { member, values } of restated) Object.assign(this.sheetOf(member), Object.fromEntries(values));
    });
  }

  /** @param {Doc[]} stated @returns {Promise<PartyPreview>} */
  async #preview(stated) {
    const edits = this.#edits(this.members);
    const preview = await this.editor.ask({ type: "preview_party", ...edits, stated });
    // The answer would undo whatever the GM has typed since the question.
    if (!same(edits, this.#edits(this.members))) return this.#preview(stated);
    if (!this.isSent) this.#take(preview);
    return preview;
  }

  /** @param {PartyPreview} preview */
  #take({ party, edited, stated }) {
    const { plan, editor } = this;
    const [before, now] = [this.members, membersOf(party)];
    for (const field of PACE) {
      if (!plan.encounter[field] === !plan.seen.table?.[field]) plan.encounter[field] = Boolean(party.table?.[field]);
    }
    for (const gone of before.filter(({ id }) => !now.some((each) => each.id === id))) {
      this.leave(gone);
      delete plan.aside[gone.id];
    }
    plan.seen = party;
    editor.characters = Object.values(party.characters ?? {});
    for (const member of now) {
      const last = before.find(({ id }) => id === member.id);
      if (!last) this.#makeWayFor(member);
      const hasChanged = !same(last?.sheet, member.sheet) || stated.includes(member.id);
      if (last) this.#tellOfClashes(last, member.sheet);
      if (hasChanged) this.#rewrite(member, Object.hasOwn(edited, member.id) ? edited[member.id] : member.sheet);
      if (member.isAway !== last?.isAway) this[member.isAway ? "leave" : "bring"](member);
    }
    plan.retire = plan.retire.filter((id) => now.some((each) => each.id === id));
  }

  /** @param {Member} last @param {Doc} now */
  #tellOfClashes(last, now) {
    const [was, edited] = [last.sheet, this.sheetOf(last)];
    const byPlay = changedFields(was, now);
    const both = changedFields(was, edited).filter((field) => byPlay.includes(field));
    const told = both.map((field) => `Play has changed ${now.name}'s ${words(field).toLowerCase()} too.`);
    if (told.length) this.plan.clashes = [...new Set([...(this.plan.clashes ?? []), ...told])];
  }

  /** Someone else in the draft may have the id of a character who has just joined the campaign. @param {Member} member */
  #makeWayFor(member) {
    const other = this.sheetOf(member);
    if (other.name !== member.sheet.name) other.id = idFor(this.editor, other.name, other);
  }

  /** In place, since a form may be open on it. @param {Member} member @param {Doc} to */
  #rewrite(member, to) {
    const sheet = this.sheetOf(member);
    if (sheet === member.sheet) return void (this.plan.aside[member.id] = { sheet: structuredClone(to) });
    for (const field in sheet) delete sheet[field];
    Object.assign(sheet, structuredClone(to));
  }
}
