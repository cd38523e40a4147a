// The forms for a Fight! encounter file.
/** @import { SetupPanels } from "./types.js" */
import { CHARACTER_FORMS } from "../setup/sheet.js";
import { optionLabel, optionsForm } from "./options.js";

/** @type {SetupPanels} */
export default {
  title: "Fight!",
  blurb: "Burning Wheel's melee: secret scripts, turned over a volley at a time.",
  ...CHARACTER_FORMS,
  options: optionsForm,
  label(path, holder, reference) {
    if (path[0] !== "options") return CHARACTER_FORMS.label?.(path, holder, reference);
    const isWhole = path.length === 3 || typeof holder.options?.[path[1]] !== "object";
    return path.length > 1 && isWhole ? optionLabel(path.slice(1), reference) : "";
  },
};
