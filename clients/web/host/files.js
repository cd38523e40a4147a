// Files that a GM picks or drops. The server reads them; this only carries them there.
/** @import { Ask } from "../types.js" */
/** @import { Awaited } from "../kit/awaited.js" */
/** @import { Created, FileRead, Imported } from "../wire.js" */
import { h } from "../kit/dom.js";
import { icon } from "../kit/icons.js";

const MAX_FILES = 50;
/** In base64, this fits the server's largest message. */
const MAX_BYTES = 2.9 * 2 ** 20;
const MAX_LOG = 64 * 2 ** 20;
const LOG_PART = 2 ** 18;

/** A file can be dropped anywhere, so a refusal scrolls itself into sight.
 * @param {string} label @param {string} hint @param {(files: File[]) => unknown} take @param {Awaited<unknown>} reading */
export function dropZone(label, hint, take, reading) {
  const { busy, error } = reading;
  const mounted = (/** @type {HTMLElement} */ node) => node.scrollIntoView({ block: "center" });
  return [error && h("div", { key: error, mounted }, reading.problem()), filePicker(label, hint, take, busy)];
}

/** @param {string} label @param {string} hint @param {(files: File[]) => unknown} take @param {boolean} busy */
function filePicker(label, hint, take, busy) {
  /** @param {FileList | null | undefined} files */
  const taken = (files) => files?.length && take([...files]);
  /** @param {{ target: HTMLInputElement }} event */
  const onchange = ({ target }) => {
    const work = taken(target.files);
    // Or the same file, once mended, could not be picked again.
    target.value = "";
    return work;
  };
  // The whole page takes a drop: one that missed would make the browser leave for the file.
  /** @param {HTMLElement} node */
  const updated = (node) => {
    const around = /** @type {HTMLElement} */ (node.closest("dialog, #app > *"));
    around.ondragover = (event) => {
      if (!node.isConnected || !event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      node.dataset.over = "";
    };
    around.ondragleave = () => delete node.dataset.over;
    around.ondrop = (event) => {
      if (!node.isConnected || !event.dataTransfer?.files.length) return;
      event.preventDefault();
      delete node.dataset.over;
      taken(event.dataTransfer.files);
    };
  };
  return h(
    "label.drop",
    { updated },
    icon("upload"),
    h(
      "span.grow",
      h("strong", busy ? "Reading…" : label),
      h("span.hint", hint, h("span.laptop-only", " Drop it anywhere here.")),
    ),
    h("input.spoken", { type: "file", multiple: true, onchange, disabled: busy }),
  );
}

/** @param {Blob} blob */
export async function base64Of(blob) {
  const bytes = new Uint8Array(await blob.arrayBuffer());
  let text = "";
  for (let at = 0; at < bytes.length; at += 8192) text += String.fromCharCode(...bytes.subarray(at, at + 8192));
  return btoa(text);
}

/** @param {File} file */
async function packed(file) {
  return { name: file.name.slice(-200), data: await base64Of(file) };
}

/** Whether it is meant as a campaign's file. The server says if it is one. @param {File[]} files */
export async function isCampaign([file, ...others]) {
  const isDatabase = (await file.slice(0, 15).text()) === "SQLite format 3";
  if (isDatabase && others.length) throw new Error("Bring in one campaign's file at a time.");
  return isDatabase || /-campaign[^.]*\.db$/.test(file.name);
}

/** @param {File[]} files */
function packedAll(files) {
  if (files.length > MAX_FILES) throw new Error(`The page takes ${MAX_FILES} files at a time.`);
  if (files.reduce((sum, { size }) => sum + size, 0) > MAX_BYTES) {
    throw new Error("The page takes 2.9 MiB at a time. Pick fewer files, or cut a list down with tiltyard import.");
  }
  return Promise.all(files.map(packed));
}

/** @param {Ask} ask @param {File[]} files @returns {Promise<Imported>} */
export async function importFiles(ask, files) {
  return ask({ type: "import", files: await packedAll(files) });
}

/** An encounter file whole, or else whichever combatants the files hold.
 * @param {Ask} ask @param {File[]} files @returns {Promise<FileRead | Imported>} */
export async function readEncounter(ask, files) {
  const sent = await packedAll(files);
  // Where a file is neither, the import's refusal is the one that says what is wrong with it.
  const read = sent.length === 1 && (await ask({ type: "read", file: sent[0], unfinished: true }).catch(() => null));
  return read || ask({ type: "import", files: sent });
}

/** Makes an exported log an encounter of this server. Null for any other file.
 * @param {Ask} ask @param {File[]} files @returns {Promise<Created | null>} */
export async function loadLog(ask, [file, ...others]) {
  const start = new Uint8Array(await file.slice(0, 200).arrayBuffer());
  const wide = { 0xff: "utf-16le", 0xfe: "utf-16be" }[start[0]];
  const decoder = new TextDecoder(wide ?? "utf-8");
  if (others.length || !decoder.decode(start).includes('"tiltyard-log"')) return null;
  if (file.size > MAX_LOG) throw new Error(`A log may be ${MAX_LOG / 2 ** 20} MiB at most.`);
  for (let at = 0; ; at += LOG_PART) {
    const more = at + LOG_PART < file.size;
    const text = decoder.decode(await file.slice(at, at + LOG_PART).arrayBuffer(), { stream: more });
    const answer = await ask({ type: "load", text, more });
    if ("encounter" in answer) return answer;
  }
}
