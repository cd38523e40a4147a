// Real dice: the player throws them, and taps the faces that came up.
/** @import { Prompt, Table } from "../../types.js" */
/** @import { TableDetails } from "../../wire.js" */
import { h } from "../../kit/dom.js";
import { numberField } from "../../kit/fields.js";
import { mainBar } from "../../kit/main-bar.js";
import { button, plural, words } from "../../kit/parts.js";
import { diceKeyButton } from "../help/loading.js";
import { dieFace } from "../scene.js";
import { promptCard } from "./card.js";

/** A die with more faces, which are then its numbers, is typed in. */
const MOST_BUTTONS = 20;

/** @param {Table} table @param {Prompt} prompt @param {TableDetails["roll"]} detail */
export function rollCard(table, prompt, { dice, faces }) {
  const draft = table.draft(prompt.id, () => ({ thrown: dice.map(() => 0) }));

  /** @param {string} die @param {number} place */
  function picker(die, place) {
    const label = `Die ${place + 1}: ${words(die)}`;
    const sides = faces[die].length;
    if (sides > MOST_BUTTONS) {
      const typed = { value: draft.thrown[place] || undefined, set: (face = 0) => (draft.thrown[place] = face) };
      const hint = `1 to ${sides}.${sides === 100 ? " With two d10, one is the tens, and two zeros are 100." : ""}`;
      return numberField(label, typed, { min: 1, max: sides, inputmode: "numeric", hint });
    }
    const choices = faces[die].map((printed, index) => {
      const options = { "aria-pressed": draft.thrown[place] === index + 1, "aria-label": printed || "blank" };
      const repeated = faces[die].indexOf(printed) < index;
      return (
        !repeated && button(dieFace(table, die, index + 1, printed), () => (draft.thrown[place] = index + 1), options)
      );
    });
    return h(
      "div.field",
      h("span.label", label),
      h("div.wrap.faces-of-die", { role: "group", "aria-label": label }, choices),
    );
  }

  const busy = table.busy(prompt.id);
  const untapped = draft.thrown.filter((face, place) => !(face >= 1 && face <= faces[dice[place]].length)).length;
  const use = () => table.send({ type: "roll", faces: draft.thrown }, { prompt: prompt.id });
  return promptCard(
    table,
    prompt,
    h(
      "div.spread",
      button("Roll for me", () => table.send(prompt.default, { prompt: prompt.id }), { icon: "dice", disabled: busy }),
      diceKeyButton(table),
    ),
    h("div.grid", { style: { "--least": "300px" } }, dice.map(picker)),
    mainBar(
      h("p.hint", { role: "status" }, untapped > 0 && `${plural(untapped, "die", "dice")} still to tap`),
      button("Use these faces", use, { kind: "primary", disabled: busy || untapped > 0 }),
    ),
  );
}
