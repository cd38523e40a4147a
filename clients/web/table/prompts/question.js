// A prompt keeps its id until it is answered, though a ruling may change what it asks. To the page, that is a new prompt.
/** @import { Prompt } from "../../types.js" */

/** @type {WeakMap<Prompt, number>} */
const known = new WeakMap();

/** A short mark that differs whenever the words, the choices or the detail do. @param {Prompt} prompt */
export function questionOf(prompt) {
  let mark = known.get(prompt);
  if (mark === undefined) {
    const asked = JSON.stringify([prompt.text, prompt.choices, prompt.detail]);
    mark = [...asked].reduce((sum, letter) => (Math.imul(sum, 31) + letter.charCodeAt(0)) | 0, 0);
    known.set(prompt, mark);
  }
  return mark;
}
