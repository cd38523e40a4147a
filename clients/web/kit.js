// All that a rule set's panels import from the table.
export { Answer, Awaited, workedOut, workOut } from "./kit/awaited.js";
export { changedFields, same } from "./kit/differences.js";
export { bringIntoSight, h, redraw } from "./kit/dom.js";
export * from "./kit/fields.js";
export { crest, icon } from "./kit/icons.js";
export { mainBar } from "./kit/main-bar.js";
export * from "./kit/parts.js";
export { closeSheets, offerUndo, openSheet, toast, withdrawUndo } from "./kit/sheets.js";
export { barredNotice, hasLeave } from "./table/prompts/refusal.js";
export { refusalOrWarning, Vetting } from "./table/prompts/vetting.js";
export { diceKeyButton } from "./table/help/loading.js";
export { choiceButtons, promptCard } from "./table/prompts/card.js";
export { upkeepButtons } from "./table/upkeep/buttons.js";
export { countdown } from "./kit/time.js";
