// The letters on a crest. Within one encounter, no two are the same.

/** "Guard 12" as "Guard" and "12". @param {string} name @returns {[string, string]} */
export function stemAndNumber(name) {
  const [, stem, number] = name.trim().match(/^(.*\S)\s+(\d+)$/) ?? [];
  return number ? [stem, number] : [name.trim(), ""];
}

/** What could stand for the name, the best first: its initial, then that with a later word's, then with any letter.
 * @param {string} stem @param {string[]} rivals Earlier names with the same initial. */
function candidates(stem, rivals) {
  const words = stem.replace(/^the\s+/i, "").split(/\s+/);
  const [initial, ...later] = words.map((word) =>
    (word.match(/[\p{L}\p{N}]/u)?.[0] ?? [...word][0] ?? "?").toUpperCase(),
  );
  const letters = [...(words[0].toLowerCase().match(/\p{L}/gu) ?? [])];
  const telling = letters.filter((letter, n) => n > 0 && rivals.every((rival) => rival[n] !== letter));
  const seconds = ["", ...later, ...telling, ...letters.slice(1), ..."abcdefghijklmnopqrstuvwxyz"];
  return seconds.map((second) => initial + second);
}

/** Copies share their letters, and each adds its number. A name keeps its letters when others are listed after it.
 * @param {string[]} names @returns {string[]} */
export function initialsOf(names) {
  /** @type {Map<string, string>} */
  const byStem = new Map();
  /** @type {Set<string>} */
  const given = new Set();
  return names.map((name) => {
    const [stem, number] = /^\d+$/.test(name) ? ["", name] : stemAndNumber(name);
    const key = stem.toLowerCase();
    const rivals = [...byStem.keys()].filter((other) => other[0] === key[0]);
    const ofOthers = [...byStem].flatMap(([other, letters]) => (other === key ? [] : letters.toLowerCase()));
    const isFree = (/** @type {string} */ each) =>
      !ofOthers.includes(each.toLowerCase()) && !given.has(each.toLowerCase() + number);
    const all = stem || !number ? [byStem.get(key) ?? [], candidates(stem, rivals)].flat() : [""];
    const letters = all.find(isFree) ?? `${all[0]}·${given.size}`;
    if (!byStem.has(key)) byStem.set(key, letters);
    given.add(letters.toLowerCase() + number);
    return letters + number;
  });
}

/** @template {{ name?: string }} T @param {T[]} everyone @param {T} one */
export const initialsAmong = (everyone, one) =>
  initialsOf(everyone.map(({ name = "" }) => name))[everyone.indexOf(one)];
