"""The encounter in a terminal: the view as lines, and answers as a player types them."""

import re
import shlex
from collections.abc import Iterator

import msgspec

from tiltyard.domain.engine.api import AnyPrompt, Command, Names, Refusal, suggest
from tiltyard.domain.narrative.dice.symbols import SPECIAL
from tiltyard.domain.narrative.structured import commands as cmd
from tiltyard.domain.narrative.structured.view import Card, GameView, Secrets, SlotCard
from tiltyard.domain.narrative.wording import modifier_does

_SHORT = {"cover": "take_cover", "guard": "guarded_stance", "prone": "drop_prone", "speed": "change_speed"}
_FORMS: dict[str, tuple[type[Command], tuple[str, ...]]] = {
    "attack": (cmd.Attack, ("target", "weapon")),
    "check": (cmd.Check, ("skill", "difficulty")),
    "argue": (cmd.Argue, ("target", "skill", "motivation")),
    "use": (cmd.Activate, ("ability", "target")),
    "stunt": (cmd.Stunt, ()),
    "buy": (cmd.BuyAction, ()),
    "end": (cmd.EndTurn, ()),
    "claim": (cmd.Claim, ()),
    "decline": (cmd.Decline, ()),
    "story": (cmd.SpendStoryPoint, ("target",)),
    "drop": (cmd.Incidental, ("drop",)),
}
"""The fields that the words after each verb fill, in order. Any other is typed as `name=value`."""
_TARGETED = ("assist", "move", "engage", "mount")
_FLAGS = ("away", "auto_fire", "untrained", "special")
_KEYS = ("target", "skill", "motivation", "option", "pay", "band", "against", "characteristic")
_HOW = 'Type a choice\'s number, or as in: attack toughs, aim pay=strain, move vex away, check stealth 2, use "Rally".'


def describe(view: GameView) -> list[str]:
    lines = [_combatant(view, combatant, card) for combatant, card in view.combatants.items()]
    for vehicle, ride in view.vehicles.items():
        sheet = ride.sheet
        lines.append(
            f"{sheet.name} [{vehicle}]: speed {sheet.speed}, hull {sheet.hull}/{sheet.hull_threshold}, strain "
            f"{sheet.strain}/{sheet.strain_threshold}, {ride.out or 'running'}; aboard: {', '.join(sheet.aboard)}"
        )
    if chase := view.chase:
        lines.append(f"Chase: {chase.track[chase.gap]}, with {chase.fleeing} in front")
    lines += [f"{name}: {modifier_does(modifier)}" for name, modifier in view.environment.items()]
    for roller, unspent in view.free_rolls.items():
        for purse in unspent.purses:
            options = ", ".join([*dict.fromkeys(line.option for line in purse.lines), "words", "done"])
            lines.append(
                f"{view.combatants[roller].sheet.name} has {purse.left} {purse.half} and {purse.special} "
                f"{SPECIAL[purse.half].capitalize()}: !spend_symbols half={purse.half} option=ONE of {options}"
            )
    if view.order:
        lines.append("Order: " + ", ".join(_slot(view.slots[number]) for number in view.order))
    return [*lines, f"Story points: players {view.story_points.players}, GM {view.story_points.gm}"]


def describe_own(secret: object, names: Names) -> list[str]:
    return [f"{facet}: {words}" for facet, words in msgspec.convert(secret, Secrets).motivations.items()]


def _slot(slot: SlotCard) -> str:
    return slot.side if slot.state == "coming" else f"{slot.side} ({slot.claimed_by or slot.state.replace('_', ' ')})"


def _combatant(view: GameView, combatant: str, card: Card) -> str:
    return f"{card.sheet.name} [{combatant}], {card.sheet.side}: {', '.join(_condition(view, combatant, card))}"


def _condition(view: GameView, combatant: str, card: Card) -> Iterator[str]:
    if card.sheet.tier == "minion":
        yield f"{card.standing} standing"
    yield f"wounds {card.wounds}/{card.wound_threshold}"
    if card.strain_threshold:
        yield f"strain {card.strain}/{card.strain_threshold}"
    flags = ((card.out, f"out ({card.out.replace('_', ' ')})"), (card.hidden, "hidden"), (card.prone, "prone"))
    yield from (words for flag, words in flags if flag)
    if card.held:
        yield f"holds {' and '.join(card.held)}"
    if card.at:
        yield f"at {card.at[0]},{card.at[1]}"
    if view.turn and (band := view.ranges.get(view.turn.combatant, {}).get(combatant)):
        yield f"{band} range"
    yield from dict.fromkeys(f"{each.name} ({each.does})" if each.does else each.name for each in card.effects.values())
    told = {effect.name for effect in card.effects.values()}
    yield from dict.fromkeys(injury.name for injury in card.injuries.values() if injury.name not in told)


def _key(word: str) -> str:
    return re.sub(r"\s+", "_", re.sub(r"[()]", "", word).strip().lower())


def parse(prompt: AnyPrompt, line: str) -> Command:
    words = shlex.shlex(line, posix=True)
    # An apostrophe is part of a name.
    words.quotes, words.whitespace_split, words.commenters = '"', True, ""
    try:
        verb, *rest = words
    except ValueError:
        raise Refusal("bad_command", f"That is no answer. {_HOW}") from None
    verb = _key(verb).replace("-", "_")
    if verb.isdecimal():
        raise Refusal("bad_command", f"The choices run from 1 to {len(prompt.choices)}.")
    kind, places, stated = _form(prompt, _SHORT.get(verb, verb))
    fields = {"type": kind.__struct_config__.tag, "combatant": prompt.combatant, **stated, **_fields(places, rest)}
    try:
        return msgspec.convert(fields, kind, strict=False)
    except msgspec.ValidationError as error:
        raise Refusal("bad_command", f"{error}. {_HOW}") from None


def _form(prompt: AnyPrompt, verb: str) -> tuple[type[Command], tuple[str, ...], dict[str, str]]:
    if isinstance(prompt.default, cmd.Spend):
        return type(prompt.default), ("times", "text") if verb == "words" else ("target", "times"), {"option": verb}
    if verb in cmd.MANEUVERS:
        first = "target" if verb in _TARGETED else "speed" if verb == "change_speed" else "item"
        return cmd.Maneuver, (first, "band") if verb == "move" else (first,), {"maneuver": verb}
    if verb not in _FORMS:
        raise Refusal("bad_command", f"{verb!r} is no command. {suggest(verb, [*_FORMS, *cmd.MANEUVERS])} {_HOW}")
    return *_FORMS[verb], {}


def _fields(places: tuple[str, ...], words: list[str]) -> dict[str, object]:
    fields: dict[str, object] = {}
    open_places = list(places)
    for word in words:
        name, equals, value = word.partition("=")
        if (flag := word.lower().replace("-", "_")) in _FLAGS and "text" not in places:
            fields[flag] = True
        elif equals:
            fields[name.lower()] = value
        elif re.fullmatch(r"-?[0-9]+,-?[0-9]+", word):
            fields["to"] = word.split(",")
        elif word.isdecimal() and "times" in open_places:
            fields["times"] = word
            open_places.remove("times")
        elif open_places:
            fields[open_places.pop(0)] = word
        elif places and places[-1] in ("item", "weapon", "drop", "text"):
            fields[places[-1]] = f"{fields[places[-1]]} {word}"
        else:
            raise Refusal("bad_command", f"{word!r} is one word too many. {_HOW}")
    return {name: _key(str(value)) if name in _KEYS else value for name, value in fields.items()}
