// Moving house: a campaign is saved as one file, and brought in at another server.
/** @import { Brought, Listed } from "../wire.js" */
/** @import { Home } from "./home.js" */
import { Awaited } from "../kit/awaited.js";
import { h } from "../kit/dom.js";
import { download } from "../kit/exporting.js";
import { bind, form, submitButton, textField } from "../kit/fields.js";
import { button, notice, percent, plural } from "../kit/parts.js";
import { openSheet } from "../kit/sheets.js";
import { go, linkTo, routeOf } from "../links.js";
import { base64Of } from "./files.js";

const PART = 384 * 1024;

/** @param {Home} home @param {Listed} present @param {number} encounters */
export function openSaving(home, { encounter, name }, encounters) {
  /** @type {Awaited<boolean>} */
  const work = new Awaited();
  let done = 0;

  async function save() {
    const parts = [];
    done = 0;
    for (let at = 0; done < 1;) {
      const { data, size } = await home.ask({ type: "save_campaign", encounter, at });
      const part = Uint8Array.from(atob(data), (letter) => letter.charCodeAt(0));
      parts.push(part);
      at += part.length;
      done = at / size;
    }
    download(`${name} campaign`, "db", new Blob(parts));
    return true;
  }

  openSheet("Move this campaign", () => [
    h(
      "p",
      `One file holds ${encounters > 1 ? `all ${encounters} encounters` : name}, the party, the library and everyone's links. On the other server's host page, choose Open a file.`,
    ),
    notice(
      "warn",
      "It holds every secret too, locked scripts and the webhook included. Give it only to the next host.",
    ),
    work.problem(),
    work.value &&
      !work.busy &&
      !work.error &&
      notice("good", "Saved. Once it has arrived, delete the campaign here, so that nobody plays on in both places."),
    button(work.busy ? `Saving… ${percent(done)}` : "Save the file", () => work.run(save()), {
      kind: "primary",
      icon: "download",
      disabled: work.busy,
    }),
  ]);
}

/** @param {Home} home @param {File} file */
export function openBringing(home, file) {
  let done = 0;
  const draft = { link: "" };

  /** @returns {Promise<Brought>} */
  async function bring() {
    for (let at = 0; ; at += PART) {
      const data = await base64Of(file.slice(at, at + PART));
      const answer = await home.ask({ type: "bring_campaign", data, at, size: file.size });
      done = Math.min((at + 2 * PART) / file.size, 1);
      if ("encounter" in answer) return answer;
    }
  }

  const work = new Awaited(bring().finally(() => home.relist()));
  const openHere = () => go(routeOf(draft.link.slice(draft.link.indexOf("#") + 1)).token);
  openSheet("Bring a campaign in", () => {
    if (!work.value) return work.problem() || h("p.muted", done < 1 ? `Sending… ${percent(done)}` : "Checking it…");
    return [
      notice("good", whatCame(work.value)),
      h(
        "p",
        "Everyone's link works here. Each keeps what follows the #, with this server's address before it: ",
        h("code", linkTo("…")),
      ),
      form(
        openHere,
        textField("Your link from the other server", bind(draft, "link"), { required: true }),
        submitButton("Open it here"),
      ),
    ];
  });
}

/** @param {Brought} brought */
function whatCame({ name, encounters, commits, restored, deleted }) {
  const party = encounters > 1 ? `${plural(encounters, "encounter")}, and the party is at ${name}` : name;
  if (!(commits || restored || deleted)) return `This server has every encounter of that file already: ${party}.`;
  const gone = deleted ? ` Deleted here too, as on the other server: ${plural(deleted, "encounter")}.` : "";
  return `The campaign is here: ${party}.${gone}`;
}
