// The parts of a JSON value as they are written. A seal is over that text, which parsing and writing again would change.

/** @param {string} json @param {number} opening The place of a string's first quote. */
function closingQuote(json, opening) {
  let place = opening + 1;
  while (json[place] !== '"') place += json[place] === "\\" ? 2 : 1;
  return place;
}

/** The text of each item of an array, or of an object's keys and values in turn.
 * @param {string} json It must be valid, so parse it first. */
export function itemTexts(json) {
  /** @type {string[]} */
  const items = [];
  let depth = 0;
  let start = 0;
  for (let place = 0; place < json.length; place++) {
    const mark = json[place];
    if (mark === '"') {
      place = closingQuote(json, place);
    } else if (mark === "{" || mark === "[") {
      if (++depth === 1) start = place + 1;
    } else if (mark === "}" || mark === "]" ? --depth === 0 : depth === 1 && (mark === "," || mark === ":")) {
      items.push(json.slice(start, place).trim());
      start = place + 1;
    }
  }
  return items.filter(Boolean);
}

/** The text of each field of an object. Of a field that is given twice, the last counts, as in `JSON.parse`.
 * @param {string} json It must be valid, so parse it first. */
export function fieldTexts(json) {
  const items = itemTexts(json);
  /** @type {Map<string, string>} */
  const fields = new Map();
  for (let place = 0; place < items.length; place += 2) fields.set(JSON.parse(items[place]), items[place + 1]);
  return fields;
}
