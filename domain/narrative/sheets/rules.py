"""The table that each conflict's rule set gives the engine."""

from tiltyard.domain.engine.api import Belongings, Document, SheetRules
from tiltyard.domain.narrative.gear import rated
from tiltyard.domain.narrative.sheets import near_misses
from tiltyard.domain.narrative.sheets.returning import edited, returning, returning_vehicle

_QUESTIONS = {
    "count": "How many are in the group?",
    "wounds": "How many wounds have they taken?",
    "weapons": "Which weapon do they carry? For none, take this out.",
    "weapons.*": "What is the {key} of {name}?",
    "weapons.skill": "Which skill does {name} use?",
    "weapons.damage": 'What is the damage of {name}? Write "+3" to add 3 to Brawn, or 3 for 3 in all.',
    "weapons.critical": "What is the critical rating of {name}? Write 0 for none.",
    "weapons.range": "What is the range of {name}: engaged, short, medium, long or extreme?",
    "weapons.qualities": 'Which qualities has {name}? Write ["Pierce 1"], or [] for none.',
    "strain": "How much strain have they taken?",
    "melee_defense": "What is their melee defense, without what a weapon in hand adds?",
    "ranged_defense": "What is their ranged defense, without what a weapon in hand adds?",
    "adversary": "How many ranks of Adversary have they?",
    "criticals": "What was the total rolled for their critical injury?",
    "skill_characteristics": "Which characteristic is {key} rolled with?",
}


def _without_overruled_talents(sheet: Document) -> Document:
    """`adversary = 0` wins over a printed "Adversary 2", as any other figure does."""
    talents = sheet.get("talents")
    zeroed = [figure for figure in ("adversary", "durable") if sheet.get(figure) in (0, "0")]
    if not zeroed or not isinstance(talents, list | tuple):
        return sheet
    return {**sheet, "talents": [line for line in talents if not (isinstance(line, str) and rated(line)[0] in zeroed)]}


SHEETS = SheetRules(
    as_stated=_without_overruled_talents,
    near_misses_in_setup=near_misses.in_setup,
    near_misses_in_command=near_misses.in_command,
    near_misses_in_upkeep=near_misses.in_upkeep,
    placement=("at",),
    condition=("wounds", "strain", "criticals", "dead", "recovered", "modifiers", "range"),
    questions=_QUESTIONS,
    free_text=("talents", "gear", "motivations"),
    system="narrative",
    returning=returning,
    edited=edited,
    harm=("wounds", "strain", "hull", "criticals", "weapons.*.fired", "weapons.*.damaged"),
    handed_on=("weapons", "gear"),
    id_lists={"vehicles": "aboard"},
    side_fields=("fleeing",),
    belongings={"vehicles": Belongings(scene_fields=("aboard", "speed"), returning=returning_vehicle)},
    session_fields=("story_points",),
)
