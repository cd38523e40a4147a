// Reads the screen as a person would: from what is drawn, and never from the page's modules or storage.
{
  const tapper = (window.tapper ??= {});
  const CONTROLS = "button, summary, select, input, textarea, [role=button], .tappable";
  // The story's older lines are many, and do what its latest do.
  const UNUSED = ":disabled, [readonly], [type=file], [type=range], [inert] *, .story .entry:nth-last-child(n + 7) *";
  const FIELDS = "select, input, textarea, output";
  const MAIN = ".main-bar .primary, dialog [type=submit]:is(.primary, .barred)";

  const all = (scope, selector) => [...scope.querySelectorAll(selector)].filter((node) => node.checkVisibility());
  const topLayer = () => [...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body;
  const tidy = (text) => (text ?? "").replace(/\s+/g, " ").trim();
  const groupOf = (node) => node.parentElement.closest("[role=group], [role=radiogroup]");

  function wordsOf(node) {
    const walker = document.createTreeWalker(node, NodeFilter.SHOW_TEXT);
    const parts = [];
    while (walker.nextNode()) parts.push(walker.currentNode.data);
    return tidy(parts.join(" "));
  }

  function nameOf(node) {
    if (node.matches("output")) return groupOf(node)?.ariaLabel ?? "";
    return node.ariaLabel ?? (node.labels?.length ? wordsOf(node.labels[0]) : wordsOf(node));
  }

  function valueOf(node) {
    if (node.matches("select")) return node.selectedOptions[0]?.text ?? "";
    if (node.matches("[type=checkbox], [type=radio]")) return node.checked;
    return node.matches(FIELDS) ? node.value : node.ariaPressed && node.ariaPressed === "true";
  }

  function kindOf(node) {
    if (node.matches("select")) return "list";
    if (node.matches("[type=number]")) return "number";
    return node.matches("textarea, input:not([type=checkbox], [type=radio])") ? "text" : "button";
  }

  function zoneOf(node) {
    if (node.matches(MAIN)) return "main";
    const zones = { toast: ".toast", sheet: "dialog", prompt: ".prompts", board: ".play", story: ".story" };
    return Object.keys(zones).find((zone) => node.closest(zones[zone])) ?? "frame";
  }

  /** An empty field that must be filled, or one of several choices of which none is made. */
  function isWanted(node) {
    if (node.validity?.valid === false) return true;
    return (
      node.ariaPressed === "false" && !node.matches(".slot") && !groupOf(node)?.querySelector("[aria-pressed=true]")
    );
  }

  const describe = (node) => ({
    name: nameOf(node),
    kind: kindOf(node),
    zone: zoneOf(node),
    look: `${node.tagName}.${node.classList[0] ?? ""}`,
    value: valueOf(node),
    barred: node.matches(".barred, [aria-disabled=true]"),
    wanted: isWanted(node),
    options: node.options ? [...node.options].filter((each) => !each.disabled).map(({ text }) => text) : [],
    limits: { min: node.min ?? "", max: node.max ?? "", pattern: node.pattern ?? "" },
  });

  // Main buttons

  function whyOutOfSight(node) {
    const { left, right, top, bottom } = node.getBoundingClientRect();
    if (left < -1 || top < -1 || right > innerWidth + 1 || bottom > innerHeight + 1) return "is off the screen";
    const [x, y] = [(left + right) / 2, (top + bottom) / 2];
    const points = [[x, y], [x, top + 4], [x, bottom - 4], [left + 8, y], [right - 8, y]]; // prettier-ignore
    // A toast and a disabled button let taps through, so hit testing alone would miss the one and blame the other.
    const toasts = all(document, ".toast:has(*)").map((toast) => toast.getBoundingClientRect());
    if (toasts.some((box) => box.left < x && x < box.right && box.top < y && y < box.bottom)) return "is under a toast";
    const isOver = (hit) => !node.contains(hit) && hit !== node.parentElement;
    const cover = points.map((point) => document.elementFromPoint(...point)).find(isOver);
    return cover === undefined ? "" : `is covered by <${cover?.localName} class="${cover?.getAttribute("class")}">`;
  }

  function mainButtonFault() {
    const layer = topLayer();
    const cards = layer === document.body ? all(layer, ".prompt[data-kind]") : [];
    const odd = cards.find((card) => all(card, ".main-bar").length !== 1);
    if (odd) return `The ${odd.dataset.kind} card has ${all(odd, ".main-bar").length} main bars.`;
    const bars = cards.flatMap((card) => all(card, ".main-bar"));
    const mainOf = (bar) => all(bar, ".primary")[0] ?? all(bar, "button")[0] ?? bar;
    const buttons = layer === document.body ? bars.map(mainOf) : all(layer, MAIN);
    const causes = buttons.map(whyOutOfSight);
    return buttons.length && causes.every(Boolean) ? `"${nameOf(buttons[0])}" ${causes[0]}.` : "";
  }

  // Cards and forms

  /** Each script in a card: whose it is, the foe that its list names, and its slots by volley. */
  function scriptsIn(card) {
    const rows = all(card, "[data-combatant]:has(.slot)");
    const partOf = (slot, selector) => [...slot.querySelectorAll(selector)].map(wordsOf).join(" ");
    const slotOf = (slot) => ({
      words: wordsOf(slot),
      action: partOf(slot, "b"),
      notes: partOf(slot, "small:not(.cause)"),
      cause: partOf(slot, ".cause"),
    });
    return (rows.length ? rows : [card])
      .map((row) => ({
        combatant: row.dataset.combatant ?? "",
        target:
          all(row, "select")
            .filter((list) => /^Target/.test(nameOf(list)))
            .map(valueOf)[0] ?? "",
        volleys: all(row, ".volley, .cells").map((volley) => all(volley, ".slot").map(slotOf)),
      }))
      .filter(({ volleys }) => volleys.length);
  }

  /** Each set of alternatives, with what is chosen and what is not. */
  function choicesIn(card) {
    const pressable = all(card, "[aria-pressed]:not(.slot)");
    const groups = [...Map.groupBy(pressable, (node) => groupOf(node) ?? node.parentElement)];
    const pressed = groups.map(([group, buttons]) => ({
      label: group.ariaLabel ?? "",
      chosen: buttons.filter(valueOf).map(nameOf),
      others: buttons.filter((each) => !valueOf(each)).map(nameOf),
    }));
    const listed = [...card.querySelectorAll("select")].map((list) => ({
      label: nameOf(list),
      chosen: [valueOf(list)],
      others: [...list.options].filter(({ selected }) => !selected).map(({ text }) => text),
    }));
    return [...pressed, ...listed];
  }

  /** By field, its label and what it read before the person changed it. A stepper may also follow play, so for that
   * there is how far their own taps have `moved` it. */
  const touched = new WeakMap();
  let lastTouch = null;
  const numberIn = (field) => Number(field.value.replace("−", "-"));
  const touchOf = (field) => (touched.get(field)?.label === nameOf(field) ? touched.get(field) : null);

  function beginTouch(node) {
    const field = node.matches(FIELDS) ? node : node.closest(".stepper")?.querySelector("output");
    if (field && !touchOf(field)) touched.set(field, { label: nameOf(field), was: valueOf(field), moved: 0 });
    lastTouch = field?.matches("output") ? { field, from: numberIn(field) } : null;
  }

  function endTouch() {
    if (lastTouch) touched.get(lastTouch.field).moved += numberIn(lastTouch.field) - lastTouch.from;
    lastTouch = null;
  }

  /** With those that a fold has closed over. */
  function fieldsIn(form) {
    return [...form.querySelectorAll(FIELDS)].map((field) => {
      const [label, value, touch] = [nameOf(field), valueOf(field), touchOf(field)];
      if (!field.matches("output")) return { label, kind: kindOf(field), value, was: touch ? touch.was : value };
      return { label, kind: "number", value, was: touch?.moved ? String(numberIn(field) - touch.moved) : value };
    });
  }

  /** All that someone who taps this control can take it to mean. */
  function shownAround(node) {
    const card = node.closest("dialog, .prompt, .card") ?? node.parentElement;
    const form = node.matches("[type=submit]") ? node.form : null;
    const headings = [card.ariaLabel, groupOf(node)?.ariaLabel, ...all(card, "h2, header .eyebrow").map(wordsOf)];
    return {
      ...describe(node),
      headings: headings.filter(Boolean),
      text: [wordsOf(card), node.title].join(" "),
      scripts: scriptsIn(card),
      choices: choicesIn(form ?? card),
      fields: form ? fieldsIn(form) : [],
    };
  }

  // What the tapper calls

  let controls = [];
  let aimedAt = null;

  tapper.read = () => {
    endTouch();
    const layer = topLayer();
    controls = all(layer, `:is(${CONTROLS}):not(${UNUSED})`);
    return {
      at_table: Boolean(document.querySelector(".table[data-seq] .play")),
      sheet: layer.ariaLabel ?? "",
      controls: controls.map(describe),
      scripts: all(document, ".play .prompt[data-kind=script]").flatMap(scriptsIn),
      main_fault: mainButtonFault(),
    };
  };

  tapper.control = (index) => controls[index];

  function controlAt(x, y) {
    const hit = document.elementFromPoint(x, y);
    return hit?.closest(CONTROLS) ?? hit?.closest("label")?.control ?? null;
  }

  /** Scrolls to a control, no further than is needed. Gives a point on it and what is shown, or null if it is covered. */
  tapper.aim = async ([index, across, down]) => {
    const node = controls[index];
    for (const block of [null, "nearest", "center", "end", "start"]) {
      if (block) {
        node.scrollIntoView({ block, inline: "nearest", behavior: "instant" });
        await new Promise(requestAnimationFrame);
      }
      const { left, top, width, height } = node.getBoundingClientRect();
      const [x, y] = [Math.round(left + across * width), Math.round(top + down * height)];
      if (controlAt(x, y) !== node) continue;
      aimedAt = { node, name: nameOf(node) };
      beginTouch(node);
      return { x, y, shown: shownAround(node), main_fault: mainButtonFault() };
    }
    return null;
  };

  /** What is under the finger now, and whether that is still what it was aimed at. */
  tapper.under = ([x, y]) => {
    const node = controlAt(x, y);
    const same = node === aimedAt.node && nameOf(node) === aimedAt.name;
    if (same) beginTouch(node);
    return { same, name: node ? nameOf(node) : "", shown: same ? shownAround(node) : null };
  };
}
