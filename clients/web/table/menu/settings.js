// A seat's standing orders, and the GM's pace, deadlines and pings.
/** @import { Session } from "../session.js" */
/** @import { Command } from "../../types.js" */
/** @import { WebhookState } from "../../wire.js" */
import { Awaited } from "../../kit/awaited.js";
import { h } from "../../kit/dom.js";
import { bind, form, numberField, segmented, selectField, submitButton, textField, toggle } from "../../kit/fields.js";
import { button, chip, words } from "../../kit/parts.js";
import { closeSheets, openSheet } from "../../kit/sheets.js";
import { recall, remember } from "../../kit/storage.js";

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
  /** @type {{ slow: boolean, amount: number | undefined, unit: number, typed: boolean, url: string }} */
  const draft = { slow, amount: deadline / unit || undefined, unit, typed: typed_dice, url: "" };
  /** @type {Awaited<WebhookState>} */
  const webhook = new Awaited(table.ask({ type: "webhook" }));
  const at = "pace";

  async function save() {
    if (draft.slow && draft.url.trim()) {
      await webhook.run(table.ask({ type: "webhook", url: draft.url }));
      if (webhook.error) return;
    }
    for (const command of changes()) if (!(await table.send(command, { at }))) return;
    closeSheets();
  }

  /** A command for each setting that was changed in this form, so that it undoes nothing done elsewhere. */
  function changes() {
    const seconds = (draft.amount ?? 0) * draft.unit;
    /** @type {Command[]} */
    const commands = [];
    if (draft.slow !== slow || seconds !== deadline)
      commands.push({ type: "set_pace", slow: draft.slow, deadline: seconds });
    if (draft.typed !== typed_dice) commands.push({ type: "allow_typed_dice", allowed: draft.typed });
    return commands;
  }

  function pings() {
    const { set, allowed } = webhook.value ?? { set: false, allowed: null };
    if (!allowed) return null;
    if (!allowed.length)
      return h(
        "p.hint",
        "To ping a Discord or Slack channel, the host starts the server with ",
        h("code", "--allow-webhook"),
        ".",
      );
    const stop = () => webhook.run(table.ask({ type: "webhook", url: "" }));
    return [
      set && h("div.spread", chip("Pings are on", "good", "bell"), button("Stop the pings", stop, { kind: "small" })),
      textField("Webhook address", bind(draft, "url"), {
        type: "url",
        hint: `One ping for each decision. It must start with ${allowed.join(" or ")}`,
      }),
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
        numberField("Time to answer", bind(draft, "amount"), {
          min: 0,
          max: (30 * 86400) / draft.unit,
          placeholder: "No limit",
        }),
        selectField("Unit", bind(draft, "unit"), UNITS),
      ),
      h("p.hint", "When time runs out, the standing script or the default is played, and marked as such."),
      draft.slow && pings(),
      webhook.problem(),
      toggle("Players may throw real dice", bind(draft, "typed"), {
        hint: "Each turns it on in their standing orders.",
      }),
      table.refusal(at),
      submitButton("Save", { disabled: table.busy(at) }),
    ),
  );
}
