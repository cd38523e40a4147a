// A character's sheet and wounds, to be read.
/** @import { Child, Fighter, Profile, Reference } from "./types.js" */
import { h, plural, skillName, words } from "../kit.js";

/** @param {[string, Child][]} entries */
const facts = (entries) =>
  h(
    "dl.facts",
    entries.map(([name, value]) => value !== null && h("div", h("dt", skillName(name)), h("dd", value))),
  );

/** @param {string} heading @param {Child} content */
export const part = (heading, content) => h("section.stack.tight", h("h3.eyebrow", heading), content);

/** @param {string} name @param {string} hint */
const line = (name, hint) => h("p", h("b", name), h("span.hint", hint));

/** @param {Reference} reference @param {Profile} profile @param {Fighter} fighter @returns {Child} */
export function characterSheet({ severities }, profile, { armor, artha }) {
  const { stats, skills, steel, health, reflexes, hesitation, stride, tolerances, weapons, shield } = profile;
  const worn = Object.entries(armor).filter(([, { dice }]) => dice);
  return [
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
    part("Wounds begin at", facts(severities.map((severity, n) => [severity, tolerances[n]]))),
    part(
      "Weapons",
      Object.values(weapons).map(({ name, skill, shade, ims, add, va, speed, length }) =>
        line(
          name,
          `${skillName(skill)} · IMS ${ims.map((each) => shade + each).join("/")} · Add ${add} · VA ${va} · speed ${speed} · ${length}`,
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
    profile.traits && part("Traits", h("p", profile.traits.join(" · "))),
    profile.gear && part("Gear", h("p", profile.gear.join(" · "))),
  ];
}

/** Each severity, the damage that reaches it, and a drop for each wound.
 * @param {Reference} reference @param {Profile} profile @param {Fighter} fighter */
export function woundTrack({ severities }, profile, { wounds }) {
  const counts = severities.map((severity) => wounds.filter((wound) => wound === severity).length);
  const told = severities.flatMap((severity, n) => (counts[n] ? plural(counts[n], `${severity} wound`) : []));
  const box = (/** @type {string} */ severity, /** @type {number} */ n) =>
    h(
      "span",
      { class: counts[n] && "hurt", title: `${words(severity)} at ${profile.tolerances[n]}` },
      h("i"),
      words(severity).slice(0, 2),
      counts[n] > 1 && `×${counts[n]}`,
    );
  return h("div.wounds", { role: "img", "aria-label": told.join(", ") || "No wounds" }, severities.map(box));
}
