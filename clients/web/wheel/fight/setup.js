// The forms for a Fight! encounter file.
/** @import { SetupPanels } from "./types.js" */
import { CHARACTER_FORMS } from "../setup/sheet.js";
import { optionsForm } from "./options.js";

/** @type {SetupPanels} */
export default {
  title: "Fight!",
  blurb: "Burning Wheel's melee: secret scripts, turned over a volley at a time.",
  ...CHARACTER_FORMS,
  options: optionsForm,
};
