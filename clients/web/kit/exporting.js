// Taking text out of the page: to the clipboard, or to a file.
import { topLayer } from "./dom.js";
import { toast } from "./sheets.js";

/** `navigator.clipboard` is missing on plain http. @param {string} text */
export function copy(text) {
  const focused = document.activeElement;
  const holder = Object.assign(document.createElement("textarea"), {
    value: text,
    readOnly: true,
    className: "spoken",
  });
  // Outside the top dialog, nothing can be selected.
  topLayer().append(holder);
  holder.select();
  const copied = document.execCommand("copy");
  holder.remove();
  if (focused instanceof HTMLElement) focused.focus();
  if (copied) toast("Copied");
  else prompt("Copy this:", text);
}

/** @param {string} title @param {string} extension @param {string | Blob} text */
export function download(title, extension, text) {
  const name =
    title
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.join("-") ?? "encounter";
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: `${name}.${extension}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
