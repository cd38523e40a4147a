// Real dice: the player throws them, and taps the faces that came up.
/** @import { Prompt, Table } from "../../types.js" */
/** @import { TableDetails } from "../../wire.js" */
import { h } from "../../kit/dom.js";
import { mainBar } from "../../kit/main-bar.js";
import { button, plural, words } from "../../kit/parts.js";
import { dieFace } from "../scene.js";
import { promptCard } from "./card.js";

/** @param {Table} table @param {Prompt} prompt @param {TableDetails["roll"]} detail */
export function rollCard(table, prompt, { dice, faces }) {
  const draft = table.draft(prompt.id, () => ({ thrown: dice.map(() => 0) }));

  /** @param {string} die @param {number} place */
  function picker(die, place) {
    const label = `Die ${place + 1}: ${words(die)}`;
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
  const untapped = draft.thrown.filter((face) => !face).length;
  const use = () => table.send({ type: "roll", faces: draft.thrown }, { prompt: prompt.id });
  return promptCard(
    table,
    prompt,
    button("Roll for me", () => table.send(prompt.default, { prompt: prompt.id }), { icon: "dice", disabled: busy }),
    h("div.grid", { style: { "--least": "300px" } }, dice.map(picker)),
    mainBar(
      h("p.hint", { role: "status" }, untapped > 0 && `${plural(untapped, "die", "dice")} still to tap`),
      button("Use these faces", use, { kind: "primary", disabled: busy || untapped > 0 }),
    ),
  );
}
