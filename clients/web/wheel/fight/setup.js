// The forms for a Fight! encounter file.
/** @import { Setup } from "../../host/panels.js" */
import { characterForms } from "../setup/sheet.js";
import { optionsForm } from "./options.js";

/** @type {Setup} */
export default {
  title: "Fight!",
  blurb: "Burning Wheel's melee: secret scripts, turned over a volley at a time.",
  ...characterForms("fight"),
  options: optionsForm,
};
