// The names on a character's sheet, in the order in which the game lists them.

export const STATS = ["will", "perception", "agility", "speed", "power", "forte"];
export const SEVERITIES = ["superficial", "light", "midi", "severe", "traumatic", "mortal"];
export const LENGTHS = ["shortest", "short", "long", "longer", "longest"];
