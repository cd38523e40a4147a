"""Works every figure again from an explanation's JSON, by `docs/protocol.md`. It imports nothing of Tiltyard's."""

import math
import re

FACTS = {
    "a line's number": r"#\d+",
    "the count of time": r"^(Exchange|Volley|Round|Action) \d+\.|enters in exchange \d+",
    "the part of a long move": r"(?<=[a-z] \()(.*, )?\d of \d\)(?=[.,])",
    "the pace that the GM set": r"with \d+ \w+ to answer",
    "an obstacle that the GM set": r"^The GM calls for .*",
    "a figure that the GM set": r"^The GM changes .*|goes from -?\d+ to -?\d+",
    "a modifier, as its source states it": r"[+-]\d+(D| Ob| [a-z]+)|(grade|difficulty|remove|defense) \d+|is 1 lower",
    "what a player chose": r"chooses: .*|spends \d+ (Fate|Persona|Deeds)|speed \d+",
    "what a purchase is called": r"(?<=: )((heal )?1 strain|[A-Z][a-z]+ \d+(?=\.$))",
    "how often it was bought": r"\(×\d+\)",
    "a sheet's threshold": r"(?<=\d) of \d+\)",
    "the size of a group": r"\(\d+\) join",
    "the story points at the start": r"^Story points: .*",
}
"""The numbers of the story that nothing is worked out for."""


def upgraded(better, plain, upgrades):
    for _ in range(upgrades):
        better, plain = (better + 1, plain - 1) if plain else (better, 1)
    return better, plain


def after(value, step):
    amount, faces = step.get("amount", 0), step.get("faces", [])
    return {
        "add": lambda: value + amount,
        "count_from": lambda: value + len([face for face in faces if face >= amount]),
        "count_up_to": lambda: value + len([face for face in faces if face <= amount]),
        "times": lambda: value * amount,
        "divide_down": lambda: math.floor(value / amount),
        "divide_up": lambda: math.ceil(value / amount),
        "at_least": lambda: max(value, amount),
        "at_most": lambda: min(value, amount),
        "upgrade_into": lambda: upgraded(value, step.get("plain", 0), amount)[0],
        "upgrade_from": lambda: upgraded(0, value, amount)[1],
        "look_up": lambda: value,
    }[step["op"]]()


def faults_of_working(working):
    value, outcome = 0, ""
    for step in working["steps"]:
        value = after(value, step)
        if value != step["value"]:
            yield f"{working['says']}: `{step['text']}` gives {value}, not {step['value']}"
        for least, name in step.get("bands", []):
            outcome = name if least is None or value >= least else outcome
    if (value, outcome) != (working["result"], working.get("outcome", "")):
        yield f"{working['says']}: the steps give {value} {outcome}".strip()


def steps_of(explanation):
    """Each line of depth 0, with the lines under it."""
    steps = []
    for line in explanation["lines"]:
        if line.get("depth"):
            steps[-1].append(line)
        else:
            steps.append([line])
    return steps


def numbers_in(text, names):
    for name in sorted(names, key=len, reverse=True):
        text = text.replace(name, "someone")
    text = re.sub("|".join(FACTS.values()), "", text)
    return [int(number) for number in re.findall(r"\d+", text)]


def faults(explanation, names=()):
    """What does not add up. `names` are those of the combatants, which may have a number in them."""
    found = []
    for step in steps_of(explanation):
        workings = [line["working"] for line in step if "working" in line]
        found += [fault for working in workings for fault in faults_of_working(working)]
        found += [line["text"] for line in step if "as they then stood" in line.get("text", "")]
        known = {abs(working["result"]) for working in workings}
        known |= {face for working in workings for each in working["steps"] for face in each.get("faces", [])}
        if "event" in step[0]:
            told = step[0]["text"]
            found += [f"Nothing works out {n} in: {told}" for n in numbers_in(told, names) if n not in known]
    return found
