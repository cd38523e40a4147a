"""Which control a restless player taps next, and what they type."""

import re
from collections import Counter

# These end the tapper's own links, leave the table, save a file, or run on the server's clock.
_NEVER = re.compile(
    r"^(Invite|New link|Free the seat|Next encounter|Your (link|tables|encounters)|Replay|Chronicle|Share|Simulate"
    r"|Export|Check this fight|Copy link|What if|Rematch|Time to answer|Open every secret|Save as a file|Library)"
)
# These cut a fight short, or take it out of the tapper's hands.
_SELDOM = re.compile(r"^(End the encounter|Surrender|Flee|Remove|A bot plays|Seat a bot|Hand over|Rewind|Clear)")

_ZONES = {"main": 7, "prompt": 8, "sheet": 7, "toast": 1, "board": 0.5, "frame": 0.4, "story": 0.2}
# These have a weight of their own, whatever else is in their zone.
_WAYS = {
    "Rulings": 1.5,
    "Close": 1.2,
    "Table": 0.05,
    "Unlock": 1,
    "Take back": 0.4,
    "Suggest": 1,
    "Draft the rest": 1.5,
}

_WORDS = ("Ember", "Thistle", "Quartz", "Nettle", "Juniper", "Cinder")
_FIGURES = ("B3", "B4", "B5", "2", "3", "+2")


def weights(screen, favourite=None):
    """Each zone of the screen has its share. Within it, a kind of control gains only slowly by being many."""
    controls = screen["controls"]
    alike = Counter((control["zone"], control["look"]) for control in controls)
    plain = [_appeal(control) / alike[control["zone"], control["look"]] ** 0.4 for control in controls]
    totals = Counter()
    for control, weight in zip(controls, plain, strict=True):
        totals[control["zone"]] += weight
    is_reading_the_story = not screen["sheet"] and not totals["board"] and not totals["prompt"]

    def weight_of(control, weight):
        name, zone = control["name"], control["zone"]
        if is_reading_the_story and name.startswith("Table"):
            return 6
        if name == "Close" and not _is_worth_staying_in(screen):
            return 12
        if zone == "main" and any(each["wanted"] and each["kind"] != "button" for each in controls):
            return 0.5
        share = _WAYS.get(name) or (weight and _ZONES[zone] * weight / max(totals[zone], 1))
        return share + 60 if share and favourite and re.search(favourite, name) else share

    return list(map(weight_of, controls, plain))


def _is_worth_staying_in(sheet):
    """A form or a menu, and not a sheet that is only to be read."""
    return any(control["zone"] == "main" or control["look"] == "BUTTON.menu-item" for control in sheet["controls"])


def _appeal(control):
    if _NEVER.match(control["name"]):
        return 0
    if control["barred"] or _SELDOM.match(control["name"]):
        return 0.2
    if control["look"] == "BUTTON.action":
        return 3
    return 5 if control["wanted"] else 1


def entry_for(control, rng):
    """Something that the field says it takes."""
    limits, value = control["limits"], control["value"]
    if control["kind"] == "list":
        return rng.choice([each for each in control["options"] if each != value] or [value])
    if control["kind"] == "number":
        number = int(float(value or 1)) + rng.choice((-1, 1, 2))
        return str(min(max(number, int(limits["min"] or 0)), int(limits["max"] or 99)))
    if limits["pattern"]:
        return rng.choice([each for each in _FIGURES + _WORDS if re.fullmatch(limits["pattern"], each)] or [value])
    return rng.choice(_WORDS)
