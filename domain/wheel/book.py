"""The rules that any conflict can cite, by where they come from. Logs hold these ids, so each keeps its meaning."""

from collections.abc import Mapping

from tiltyard.domain.engine.api import Rule

_SOURCE = {
    "reflexes": "Reflexes is the average of Perception, Agility and Speed, rounded down, "
    "and gives the actions in an exchange.",
    "ims": "Power plus weapon power is the Mark. Half, rounded up, is the Incidental. Half as much again, rounded "
    "down, is the Superb.",
}
_PUBLISHED = {
    "exponent": "A test rolls as many dice as the exponent. Black succeeds on 4 or more, gray on 3 and white on 2.",
    "standard": "A standard test passes when its successes reach the obstacle. Those above it are extra.",
    "versus": "In a versus test, penalties come off the successes, never below 0. The higher total wins by the margin.",
    "tie": "A tie goes to a defence, which needs a margin of 0. Anything else needs 1, so nobody else wins by one.",
    "unskilled": "Without the skill, its root stat is rolled.",
    "unskilled_ob": "An unskilled test doubles the base obstacle.",
    "halved": "In a versus test, an unskilled roll is halved after its penalties and rounded down, and so is a stat "
    "against a skill. Avoid never is.",
    "open_ended": "In an open-ended roll, every 6 adds a die.",
    "help": "A helper gives a die, or two from exponent 5.",
    "related": "A related skill gives a die, or two from exponent 7.",
    "persona": "Each Persona point adds a die before the roll, up to three.",
    "deeds": "A Deeds point doubles the exponent before the roll, or rerolls every failure after it.",
    "fate_open": "A Fate point makes a roll open-ended after it is thrown.",
    "fate_reroll": "A Fate point rerolls one failure of a roll that is open-ended already.",
    "scripts": "Scripts are secret and simultaneous, and are revealed one volley at a time.",
    "tolerances": "Damage gives the highest wound whose tolerance it reaches.",
    "superficial": "One or two superficial wounds add 1 to obstacles. Three cost a die instead.",
    "wound_dice": "Wounds take dice from stats, skills, Steel and Reflexes: light 1, midi 2, severe 3, traumatic 4.",
    "mortal": "A mortal wound leaves a fighter down and dying.",
    "incapacitated": "Any stat at 0 incapacitates.",
    "steel": "A light wound or worse forces a Steel test, at 10 less Will.",
    "hesitation": "Each point of failed Steel turns a coming action into hesitation: stand, fall, run or swoon.",
}
_RULINGS = {
    "locked_out": "A stat locked to 0 is out of the fight.",
    "down": "A fighter who is down adds 2 to the obstacle of physical actions.",
    "improvised": "The GM sets the ability, the obstacle and the effect.",
    "free_roll": "Anyone can roll at any time, and it takes no action. The roller enters the GM's obstacle.",
    "free_dice": "The roller enters any dice that the GM gives or takes.",
    "gm_modifier": "The GM adds dice or an obstacle.",
    "gm_sets": "The GM sets the value.",
}


def book_of(source: Mapping[str, str], published: Mapping[str, str], rulings: Mapping[str, str]) -> dict[str, Rule]:
    """A conflict's own rules, with those above."""
    return {
        **{key: Rule("source", text) for key, text in {**_SOURCE, **source}.items()},
        **{key: Rule("published", text) for key, text in {**_PUBLISHED, **published}.items()},
        **{key: Rule("ruling", text) for key, text in {**_RULINGS, **rulings}.items()},
    }


LABELS = {
    "wound_dice": "wounds",
    "superficial": "superficial wounds",
    "unskilled_ob": "being unskilled",
    "down": "being down",
    "gm_modifier": "the GM",
    "improvised": "the GM",
    "free_roll": "as entered",
    "free_dice": "extra dice",
    "steel": "Hesitation",
}
"""What a rule is called as a source of dice or obstacle, where its id does not say it."""
PREFIXES = {"unskilled": "the root of unskilled", "help": "help by", "related": "related"}
"""The words that lead into a reason's note."""
