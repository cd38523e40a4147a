// A seat's standing orders, and the GM's pace, deadlines and pings.
/** @import { Session } from "../session.js" */
/** @import { Command } from "../../types.js" */
import { Awaited } from "../../kit/awaited.js";
import { h } from "../../kit/dom.js";
import { bind, form, segmented, selectField, submitButton, textField, toggle } from "../../kit/fields.js";
import { button, chip, notice, words } from "../../kit/parts.js";
import { closeSheets, openSheet } from "../../kit/sheets.js";
import { recall, remember } from "../../kit/storage.js";
import { ago } from "../../kit/time.js";
import { webhookOf } from "../status/pings.js";

const LONGEST_DEADLINE = 30 * 86400;

/** @type {[number, string][]} */
const UNITS = [
  [86400, "days"],
  [3600, "hours"],
  [60, "minutes"],
  [1, "seconds"],
];

/** @param {Session} table */
export function openOrders(table) {
  const at = "orders";
  /** Ticks show at once, and are sent one after another. */
  let orders = table.view.seats[table.seat].orders;
  let sent = Promise.resolve();

  /** @param {string} kind @param {boolean} standing */
  function order(kind, standing) {
    const wanted = (orders = [...orders.filter((each) => each !== kind), ...(standing ? [kind] : [])]);
    return (sent = sent.then(async () => {
      const accepted = await table.send({ type: "set_orders", orders: wanted }, { at });
      if (!accepted) orders = table.view.seats[table.seat].orders;
    }));
  }

  openSheet("Standing orders", () => {
    const { seat, view } = table;
    return [
      h("p.muted", "Tick what you would rather not be asked. The referee then answers for you at once."),
      h(
        "div",
        Object.entries(view.kinds)
          .filter(([, does]) => does)
          .map(([kind, does]) =>
            toggle(words(kind), { value: orders.includes(kind), set: (on) => order(kind, on) }, { hint: words(does) }),
          ),
      ),
      h("h3", "Your seat"),
      h(
        "div",
        toggle(
          "I throw real dice",
          { value: !orders.includes("roll"), set: (on) => order("roll", !on) },
          {
            hint: view.typed_dice
              ? "You tap in the faces, and the log marks them."
              : "The GM has not allowed real dice.",
            disabled: !view.typed_dice,
          },
        ),
        toggle("A bot plays for me", {
          value: view.seats[seat].bot,
          set: (playing) => table.send({ type: "seat_bot", seat, playing }, { at: "bot" }),
        }),
        toggle(
          "Show results one at a time",
          { value: recall("dwell", true), set: (on) => remember("dwell", on) },
          { hint: "On this device." },
        ),
      ),
      table.refusal(at),
      table.refusal("bot"),
    ];
  });
}

/** @param {Session} table */
export function openPace(table) {
  const { slow, deadline, typed_dice } = table.view;
  const unit = deadline ? (UNITS.find(([size]) => deadline % size === 0)?.[0] ?? 1) : 3600;
  const draft = { slow, amount: String(deadline / unit || ""), unit, typed: typed_dice, url: "" };
  const webhook = webhookOf(table);
  webhook.run(table.ask({ type: "webhook" }));
  /** The latest change or test of the webhook. Its value says whether a test ping arrived. @type {Awaited<boolean>} */
  const work = new Awaited();
  const at = "pace";

  /** @param {string} url */
  async function setWebhook(url) {
    webhook.value = await table.ask({ type: "webhook", url });
    draft.url = "";
    return false;
  }

  async function test() {
    if (draft.url.trim()) await setWebhook(draft.url);
    webhook.value = await table.ask({ type: "test_ping" });
    return !webhook.value.trouble;
  }

  async function save() {
    if (draft.slow && draft.url.trim()) {
      await work.run(setWebhook(draft.url));
      if (work.error) return;
    }
    for (const command of changes()) if (!(await table.send(command, { at }))) return;
    closeSheets();
  }

  /** A command for each setting that was changed in this form, so that it undoes nothing done elsewhere. */
  function changes() {
    const seconds = Number(draft.amount) && Math.max(Math.round(Number(draft.amount) * draft.unit), 1);
    /** @type {Command[]} */
    const commands = [];
    const [hasNewPace, hasNewDeadline] = [draft.slow !== slow, seconds !== deadline];
    if (hasNewPace || hasNewDeadline) {
      const now = table.view;
      commands.push({
        type: "set_pace",
        slow: hasNewPace ? draft.slow : now.slow,
        deadline: hasNewDeadline ? seconds : now.deadline,
      });
    }
    if (draft.typed !== typed_dice) commands.push({ type: "allow_typed_dice", allowed: draft.typed });
    return commands;
  }

  function pings() {
    if (!webhook.value) return webhook.problem();
    const { set, allowed, trouble } = webhook.value;
    const canTest = allowed.length > 0 && (set || draft.url.trim());
    return [
      trouble
        ? notice(
            "bad",
            h("strong", "Pings are not arriving. "),
            trouble.message,
            trouble.since > 0 && ` This began ${ago(trouble.since)}.`,
          )
        : set && h("div.wrap", chip("Pings are on", "good", "bell")),
      allowed.length
        ? textField("Webhook address", bind(draft, "url"), {
            type: "url",
            placeholder: set ? "Saved. Paste another to replace it" : "",
            hint: `One ping for each decision. It must start with ${allowed.join(" or ")}`,
          })
        : h(
            "p.hint",
            "To ping a Discord or Slack channel, the host starts the server with ",
            h("code", "--allow-webhook"),
            ".",
          ),
      (canTest || set || trouble) &&
        h(
          "div.wrap",
          canTest &&
            button("Send a test ping", () => work.run(test()), { kind: "small", icon: "bell", disabled: work.busy }),
          (set || trouble) && button("Stop the pings", () => work.run(setWebhook("")), { kind: "small" }),
        ),
      work.problem() || (work.value && !work.busy && !trouble && notice("good", "The test ping was delivered.")),
    ];
  }

  openSheet("Pace and dice", () =>
    form(
      save,
      segmented("Pace", bind(draft, "slow"), [
        [false, "Live"],
        [true, "By post"],
      ]),
      h(
        "div.wrap.fields",
        textField("Time to answer", bind(draft, "amount"), {
          type: "number",
          step: "any",
          min: 0,
          max: LONGEST_DEADLINE / draft.unit,
          placeholder: "No limit",
        }),
        selectField("Unit", bind(draft, "unit"), UNITS),
      ),
      h("p.hint", "When time runs out, the standing script or the default is played, and marked as such."),
      draft.slow && pings(),
      toggle("Players may throw real dice", bind(draft, "typed"), {
        hint: "Each turns it on in their standing orders.",
      }),
      table.refusal(at),
      submitButton("Save", { disabled: table.busy(at) }),
    ),
  );
}
