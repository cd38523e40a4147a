// The replay as one file that works offline. The server makes it, as `tiltyard replay --html` does.
/** @import { Ask } from "../../types.js" */
/** @import { Tab } from "./sheet.js" */
import { Awaited } from "../../kit/awaited.js";
import { h } from "../../kit/dom.js";
import { download } from "../../kit/exporting.js";
import { bind, toggle } from "../../kit/fields.js";
import { button } from "../../kit/parts.js";

/** @type {Tab} */
export function viewerTab(table, ask) {
  const work = new Awaited();
  const choice = { everySeat: false };
  const isOpened = () => table.view.status === "opened";
  const holdsSecrets = () => choice.everySeat && isOpened();
  const save = async () => download(table.view.name, "html", await fetchViewer(ask, holdsSecrets()));
  return () => [
    h("p", "The whole encounter in one file, to step through in any browser. It needs no server and no link."),
    !holdsSecrets() && h("p.muted", "It holds only what a spectator saw."),
    isOpened() &&
      toggle("With every seat's secrets", bind(choice, "everySeat"), {
        hint: "All that the GM has opened: scripts, hidden foes and the GM's notes.",
      }),
    work.problem(),
    button(work.busy ? "Making the file…" : "Download the replay", () => work.run(save()), {
      kind: "primary",
      icon: "download",
      disabled: work.busy,
    }),
  ];
}

/** @param {Ask} ask @param {boolean} every_seat */
async function fetchViewer(ask, every_seat) {
  let file = "";
  for (let part = 0; ; part++) {
    const { text, more } = await ask({ type: "viewer", part, every_seat });
    file += text;
    if (!more) return file;
  }
}
