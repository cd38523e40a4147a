"""The table that each conflict's rule set gives the engine."""

from tiltyard.domain.engine.api import SheetRules
from tiltyard.domain.wheel.character.ratings import SEVERITIES
from tiltyard.domain.wheel.sheets import near_misses
from tiltyard.domain.wheel.sheets.returning import returning

_QUESTIONS = {
    "count": "How many are in the group?",
    "wounds": "How many wounds have they taken?",
    "weapons": "Which weapon do they carry? For none, take this out.",
    "weapons.*": "What is the {key} of {name}?",
    "weapons.skill": "Which skill does {name} use?",
    "armor": "Which armor do they wear? For none, take this out.",
    "shield": "Which shield do they carry? For none, take this out.",
    **{
        f"tolerances.{place}": f"What is their tolerance for a {severity.title()} wound, with its shade?"
        for place, severity in enumerate(SEVERITIES)
    },
}

SHEETS = SheetRules(
    near_misses_in_setup=near_misses.in_setup,
    near_misses_in_command=near_misses.in_command,
    near_misses_in_upkeep=near_misses.in_upkeep,
    placement=("engages",),
    condition=("wounds", "modifiers"),
    questions=_QUESTIONS,
    free_text=("traits", "gear"),
    system="wheel",
    returning=returning,
    points=("artha.*",),
    harm=("wounds", "armor.*.lost"),
    handed_on=("weapons", "armor", "shield", "gear"),
    id_lists={"combatants": "engages"},
)
