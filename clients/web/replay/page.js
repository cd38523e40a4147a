// The replay's screen: the board or the plots, the moment's reasons, the story, and the controls.
/** @import { Child, Entry } from "../types.js" */
/** @import { Playback, Recording, Shown } from "./playback.js" */
import { h } from "../kit/dom.js";
import { selectField } from "../kit/fields.js";
import { icon } from "../kit/icons.js";
import { banner, bannerButton, setTitle } from "../kit/layout.js";
import { button, iconButton, notice } from "../kit/parts.js";
import { board, stageOf } from "../table/scene.js";
import { entryItem, summaryOf } from "../table/story/entries.js";
import { explained } from "../table/story/explanation.js";
import { hasPlots, plots } from "./plots.js";

const NEARBY = 60;
/** By commit, the place of the event whose line was tapped last. @type {WeakMap<Playback, Record<number, number | undefined>>} */
const tappedLines = new WeakMap();

/** @param {Playback} playback @param {Shown} shown @returns {Child} */
export function replayPage(playback, shown) {
  const { recording, tab } = playback;
  const { now, end, why, viewer } = shown;
  const entry = end.entries[now.seq - 1];
  const { table } = recording;
  const updated = () => setTitle(`${table?.titleMark() ?? ""}Replay · ${end.view.name} · Tiltyard`);
  return h(
    "div.table.replay",
    { key: "replay", "data-tab": tab, "data-seq": now.seq, "data-viewer": viewer, updated },
    banner(
      end.view.name,
      `Replay · ${stageOf(now)}`,
      table && history.state?.fromChronicle && bannerButton("search", "Back to the chronicle", () => history.back()),
      table && bannerButton("close", "Back to the table", table.goBack),
    ),
    table?.strip(),
    tabs(playback),
    h(
      "main",
      h(
        "section.play.stack",
        { tabindex: 0, "aria-label": "Table" },
        playback.shown.problem(),
        tab === "plots" ? plots(end, recording.points, now.seq, (at) => playback.seek(at)) : board(now),
      ),
      h(
        "div.story",
        h(
          "section.moment.stack",
          { tabindex: 0, "aria-label": "Why" },
          playback.note && notice("accent", playback.note),
          h("h2", `Why? #${now.seq}`),
          explained(end, entry, why, { tapped: tappedLines.get(playback)?.[now.seq] }),
          recording.actions?.(entry, viewer),
        ),
        story(playback, shown),
      ),
    ),
    h(
      "button.latest.phone-only",
      { onclick: () => (playback.tab = "why") },
      h("span", summaryOf(entry) || why.declared),
    ),
    h("p.spoken", { role: "status" }, summaryOf(entry)),
    sealedNote(recording, shown),
    controls(playback, end.seq),
  );
}

/** @param {Recording} recording @param {Shown} shown */
function sealedNote({ ownEyesUntil, standIn }, { now, viewer }) {
  const last = ownEyesUntil(viewer);
  return (
    now.seq > last &&
    h("p.sealed-note.row", icon("lock"), `Secrets after #${last} are still sealed, so this is what ${standIn} saw.`)
  );
}

/** A laptop shows the reasons and the story beside either of the others. @param {Playback} playback */
function tabs(playback) {
  /** @param {Playback["tab"]} tab @param {string} label @param {string} icon @param {string} [only] */
  const tabButton = (tab, label, icon, only) =>
    button(label, () => (playback.tab = tab), {
      kind: "quiet",
      icon,
      class: only,
      "aria-current": playback.tab === tab ? "page" : null,
    });
  return h(
    "nav.tabs",
    { "aria-label": "What to show" },
    tabButton("board", "Board", "shield"),
    hasPlots(playback.recording.points) && tabButton("plots", "Plots", "chart"),
    tabButton("why", "Why?", "why", "phone-only"),
    tabButton("story", "Story", "book", "phone-only"),
  );
}

/** @param {Playback} playback @param {Shown} shown */
function story(playback, { end, now }) {
  const told = end.entries.filter((entry) => entry.story.length);
  const place = Math.max(
    0,
    told.findLastIndex(({ seq }) => seq <= now.seq),
  );
  /** @param {HTMLElement} node */
  const updated = (node) => {
    const current = /** @type {HTMLElement | null} */ (node.querySelector(".current"));
    const shown = `${now.seq} ${playback.tab}`;
    if (current && node.dataset.shown !== shown) node.scrollTop = current.offsetTop - node.clientHeight / 3;
    node.dataset.shown = shown;
  };
  /** @param {Entry} entry @param {number} [tapped] */
  const why = (entry, tapped) => {
    tappedLines.set(playback, { [entry.seq]: tapped });
    if (playback.tab === "story") playback.tab = "why";
    playback.seek(entry.seq);
  };
  const lines = told.slice(Math.max(0, place - NEARBY), place + NEARBY);
  return h(
    "section.story-lines",
    { tabindex: 0, "aria-label": "Story", updated },
    h(
      "ol",
      lines.map((entry) => entryItem(end, entry, { why, current: entry === told[place] })),
    ),
  );
}

/** @param {Playback} playback @param {number} last */
function controls(playback, last) {
  const at = Math.min(playback.at, last);
  /** @param {{ target: HTMLInputElement }} event */
  const oninput = ({ target }) => playback.seek(Number(target.value));
  return h(
    "footer.actions.transport",
    h(
      "div.row",
      iconButton("back", "Step back", () => playback.step(-1), { kind: "" }),
      iconButton(playback.playing ? "pause" : "play", playback.playing ? "Pause" : "Play", () => playback.toggle(), {
        kind: "primary",
      }),
      iconButton("next", "Step on", () => playback.step(1), { kind: "" }),
    ),
    h(
      "div.row.scrubber",
      h("input", { type: "range", min: 1, max: last, value: at, "aria-label": "Moment", oninput }),
      h("span.hint", `#${at} of ${last}`),
    ),
    selectField(
      "Whose eyes",
      { value: playback.viewer, set: (viewer) => playback.switchViewer(viewer) },
      playback.recording.viewers,
      { bare: true },
    ),
  );
}
