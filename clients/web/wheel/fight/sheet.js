// All that is known of one fighter.
/** @import { Child, Scene } from "./types.js" */
import { button, h, openSheet, words } from "../../kit.js";
import { conditions } from "./figure.js";
import { scriptCards, secretsOf, SEVERITIES, VOLLEYS } from "./moves.js";
import { openMore } from "./scripting.js";

/** @param {Scene} scene @param {string} who */
export function openFighter(scene, who) {
  /** @param {[string, Child][]} entries */
  const facts = (entries) =>
    h(
      "dl.facts",
      entries.map(([name, value]) => value !== null && h("div", h("dt", words(name)), h("dd", value))),
    );
  /** @param {string} heading @param {Child} content */
  const part = (heading, content) => h("section.stack.tight", h("h3.eyebrow", heading), content);
  /** @param {string} name @param {string} hint */
  const line = (name, hint) => h("p", h("b", name), h("span.hint", hint));
  openSheet(scene.name(who), () => {
    const { profiles, fighters, tempos } = scene.view.game;
    if (!profiles[who]) return h("p", "They have left the encounter.");
    const { stats, skills, steel, health, reflexes, hesitation, stride, tolerances, weapons, shield, notes } =
      profiles[who];
    const { armor, artha } = fighters[who];
    const sealed = Object.values(secretsOf(scene, who).volleys ?? {});
    const whole = sealed.length === VOLLEYS.length;
    const worn = Object.entries(armor).filter(([, { dice }]) => dice);
    return [
      h("div.wrap", conditions(scene, who)),
      whole && part("This exchange, still secret", scriptCards(scene, sealed)),
      facts(
        Object.entries({
          ...stats,
          reflexes,
          steel,
          hesitation,
          health,
          stride,
          shield: shield ? `${shield}D` : null,
        }),
      ),
      Object.keys(skills).length > 0 && part("Skills", facts(Object.entries(skills))),
      Object.values(artha).some(Boolean) && part("Artha", facts(Object.entries(artha))),
      part("Wounds begin at", facts(SEVERITIES.map((severity, n) => [severity, tolerances[n]]))),
      part(
        "Weapons",
        Object.values(weapons).map(({ name, skill, shade, ims, add, va, speed, length }) =>
          line(
            name,
            `${words(skill)} · IMS ${ims.map((each) => shade + each).join("/")} · Add ${add} · VA ${va} · speed ${speed} · ${length}`,
          ),
        ),
      ),
      worn.length > 0 &&
        part(
          "Armor",
          h(
            "div.grid",
            { style: { "--least": "140px" } },
            worn.map(([place, { name, left, lost, quality }]) =>
              line(`${words(place)} ${left}D`, `${name}, ${quality}${lost ? `, ${lost} lost` : ""}`),
            ),
          ),
        ),
      tempos[who].last.length > 0 && part("Last exchange", scriptCards(scene, tempos[who].last)),
      notes && part(profiles[who].player ? "Notes" : "The GM's notes", h("p", notes)),
      scene.live &&
        scene.view.control[who] === scene.seat &&
        !fighters[who].out &&
        button(
          "Flee, surrender and standing script",
          () => scene.live && openMore(scene.live, who, whole ? sealed : null),
          { icon: "more" },
        ),
    ];
  });
}
