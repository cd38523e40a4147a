"""Whether a command is what the screen showed, and whether the server then holds that.

Each check takes a `Sent`, and yields a sentence for each difference.
"""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from tests.web.tapper.seats import Seat


@dataclass
class Sent:
    shown: dict
    """The control and its card, as screen.js read them just before the tap."""
    frame: dict
    """With the server's `reply`."""
    before: dict
    """The seat's view before the tap."""
    prompts: list
    """Those that it could answer then."""
    seat: Seat

    @cached_property
    def after(self):
        """The view after the command's own commit, without what the referee played next."""
        return self.seat.ask({"type": "replay", "at": self.frame["reply"]["seq"]})["result"]["view"]

    @property
    def events(self):
        return self.seat.entries[self.frame["reply"]["seq"]]["events"] if self.accepted else []

    @cached_property
    def command(self):
        command = self.frame["command"]
        return command["command"] | {"text": command.get("text")} if command["type"] == "act_for" else command

    @cached_property
    def prompt(self):
        id = self.frame.get("prompt") or self.frame["command"].get("prompt")
        return next((prompt for prompt in self.prompts if prompt["id"] == id), {})

    @property
    def accepted(self):
        return self.frame["reply"]["type"] == "accepted"

    @cached_property
    def names(self):
        return names_in(self.before)

    @property
    def changed_fields(self):
        return [field for field in self.shown["fields"] if field["value"] != field["was"]]


def names_in(view):
    game = view["game"]
    cards = game.get("combatants", {}) | game.get("vehicles", {})
    return view["names"] | {id: card["sheet"]["name"] for id, card in cards.items()}


def _plain(words):
    return " ".join(re.findall(r"[^\W_]+", str(words).lower()))


def _says(text, words):
    return f" {_plain(words)} " in f" {_plain(text)} "


def _leaves(value):
    if isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _leaves(each)
    elif value not in (None, ""):
        yield value


def _named_in(text, names):
    """The names in a text. "Guard 2" does not also name "Guard"."""
    found = [name for name in names if _says(text, name)]
    return {name for name in found if not any(name != other and _says(other, name) for other in found)}


# Scripts


def script_differences(script, volleys, view):
    """Between a script on the screen and these moves."""
    shown = script["volleys"]
    if list(map(len, shown)) != list(map(len, volleys)):
        yield f"The slots were spread {list(map(len, shown))}, and the script {list(map(len, volleys))}."
        return
    for slots, moves in zip(shown, volleys, strict=True):
        for slot, move in zip(slots, moves, strict=True):
            yield from _slot_differences(slot, move, script["target"], view)


def _slot_differences(slot, move, usual_target, view):
    action = view["game"]["reference"]["actions"].get(move["action"])
    is_lost_and_left_empty = slot["cause"] and not slot["action"]
    if not action or is_lost_and_left_empty:
        return
    if slot["action"] != ("Tackle" if move.get("tackle") else action["name"]):
        yield f'A slot read "{slot["words"]}", and its action is {move["action"]}.'
    if move.get("stance") and not _says(slot["notes"], move["stance"]):
        yield f'A slot read "{slot["words"]}", and its stance is {move["stance"]}.'
    if bool(move.get("persona")) != _says(slot["notes"], f"{move.get('persona') or ''} Persona"):
        yield f'A slot read "{slot["words"]}", and it spends {move.get("persona", 0)} Persona.'
    names = view["names"]
    notes = slot["notes"].replace(move.get("what") or "\0", "")
    named = _named_in(notes, names.values())
    if not named and action["target"] == "foe":
        named = _named_in(usual_target, names.values())
    if named and move.get("target") and names.get(move["target"]) not in named:
        yield f'A slot read "{slot["words"]}" at {", ".join(named)}, and is aimed at {move["target"]}.'


def _script_of(sent):
    scripts = sent.shown["scripts"]
    return next((script for script in scripts if script["combatant"] in ("", sent.command["combatant"])), None)


def a_script_is_its_slots(sent):
    if sent.command["type"] != "script" or not (script := _script_of(sent)):
        return
    yield from script_differences(script, sent.command["volleys"], sent.before)
    held = [event.get("moves") for event in sent.events if event["type"] == "VolleyScripted"]
    if held and None not in held:
        yield from (f"As the server holds it: {each}" for each in script_differences(script, held, sent.before))


def a_forfeit_is_its_slots(sent):
    if sent.command["type"] != "forfeit" or not (script := _script_of(sent)):
        return
    given, changed = (
        script["volleys"][spot["volley"] - 1][spot["action"] - 1]
        for spot in (sent.command["give_up"], sent.command["change"])
    )
    if not re.search("forfeit|given up", given["cause"], re.IGNORECASE):
        yield f'The slot that is given up read "{given["words"]}".'
    yield from _slot_differences(changed, sent.command["to"], script["target"], sent.before)


# Buttons and choices


def a_button_sends_its_own_answer(sent):
    """The server words each ready answer. A button with those words must send that answer."""
    words = sent.shown["name"]
    meant = [each["command"] for each in sent.prompt.get("choices", ()) if _plain(each["label"]) == _plain(words)]
    chosen_elsewhere = ("pay", "combatant")
    if meant and not any(
        all(sent.command.get(key) == value for key, value in command.items() if value and key not in chosen_elsewhere)
        for command in meant
    ):
        yield f'"{words}" stands for {meant[0]}.'
    for pick in (sent.prompt.get("detail") or {}).get("picks", ()):
        if pick["id"] == sent.command.get("pick") and not _is_shown(sent, pick["label"]):
            yield f'"{words}" picked "{pick["label"]}".'


def a_button_names_its_target(sent):
    target, own = sent.command.get("target"), sent.names.get(sent.command.get("combatant"))
    named = _named_in(sent.shown["name"], sent.names.values()) - {own}
    if named and target in sent.names and sent.names[target] not in named | {own}:
        yield f'"{sent.shown["name"]}" went at {sent.names[target]}.'


def _is_shown(sent, words):
    shown = sent.shown
    chosen = [each for choice in shown["choices"] for each in choice["chosen"]]
    fields = [text for field in shown["fields"] if field["value"] for text in (field["label"], field["value"])]
    return any(_says(text, words) for text in (shown["name"], *shown["headings"], *chosen, *fields))


def nothing_unchosen_is_sent(sent):
    """A value that the screen has as a choice that is not made, and nowhere as one that is."""
    for key, value in sent.command.items():
        if key in ("type", "text", "combatant", "option", "maneuver") or not isinstance(value, str) or not value:
            continue
        words = sent.names.get(value, value)
        for choice in sent.shown["choices"]:
            if any(_says(other, words) for other in choice["others"]) and not _is_shown(sent, words):
                yield f'"{choice["label"]}" showed {choice["chosen"]}, and the command has {key} = {value}.'


def real_dice_are_the_pressed_faces(sent):
    if sent.command["type"] != "roll" or not sent.command.get("faces"):
        return
    detail = sent.prompt["detail"]
    printed = [detail["faces"][die][face - 1] for die, face in zip(detail["dice"], sent.command["faces"], strict=True)]
    pressed = [each for choice in sent.shown["choices"] for each in choice["chosen"]]
    if pressed != [face or "blank" for face in printed]:
        yield f"The faces {pressed} were pressed, and {printed} were sent."


# Forms


def a_form_sends_what_was_typed(sent):
    leaves = list(_leaves(sent.frame["command"]))
    for field in sent.changed_fields:
        if field["kind"] == "text" and field["value"] and not _says(sent.frame["command"], field["value"]):
            yield f'"{field["label"]}" read "{field["value"]}", which is not in the command.'
        if field["kind"] == "number" and (number := _number(field["value"])):
            as_a_count = any(_says(field["label"], leaf) for leaf in leaves)
            if not as_a_count and not {number, number - _number(field["was"])} & set(map(_number, leaves)):
                yield f'"{field["label"]}" read {number}, which is not in the command.'


def _number(text):
    digits = re.fullmatch(r"[A-Z]?([-+]?\d+)", str(text).replace("−", "-"))
    return int(digits[1]) if digits else 0


def _figures(view, who):
    """What play does to a combatant, by the word that a form has for it."""
    if fighter := view["game"].get("fighters", {}).get(who):
        wounds = Counter(fighter["wounds"])
        by_severity = {severity: wounds[severity] for severity in view["game"]["reference"]["severities"]}
        return by_severity | {kind: fighter["artha"].get(kind, 0) for kind in ("fate", "persona", "deeds")}
    card = view["game"].get("combatants", {}).get(who)
    return {figure: card[figure] for figure in ("wounds", "strain")} if card else {}


def an_adjustment_changes_only_its_fields(sent):
    """Play may have gone on while the form was open, and saving it must not put anything back."""
    if sent.command["type"] not in ("adjust", "edit_sheet") or not sent.accepted or not sent.shown["fields"]:
        return
    who = sent.command.get("combatant")
    before, after = _figures(sent.before, who), _figures(sent.after, who)
    lists = [field["value"] for field in sent.shown["fields"] if field["kind"] == "list"]
    for figure in before.keys() & after.keys():
        field = next((each for each in sent.changed_fields if _says(each["label"], figure)), None)
        if field and _plain(field["label"]) == figure and _number(field["was"]) == before[figure]:
            if after[figure] != _number(field["value"]):
                yield f'"{field["label"]}" read {field["value"]}, and the server holds {after[figure]}.'
        elif not field and before[figure] != after[figure] and not any(_says(each, figure) for each in lists):
            yield f"No field for {figure} was changed, and it went from {before[figure]} to {after[figure]}."


CHECKS = (
    a_script_is_its_slots,
    a_forfeit_is_its_slots,
    a_button_sends_its_own_answer,
    a_button_names_its_target,
    nothing_unchosen_is_sent,
    real_dice_are_the_pressed_faces,
    a_form_sends_what_was_typed,
    an_adjustment_changes_only_its_fields,
)


def differences(sent):
    return [difference for check in CHECKS for difference in check(sent)]


def is_excused(sent):
    """Whether a refusal is no fault of the screen's. There are three such cases."""
    reply = sent.frame["reply"]
    # The screen said so before the tap. Sending it anyway is how one asks the GM.
    was_marked = sent.shown["barred"] or _says(sent.shown["text"], reply["message"])
    # What a person types is not on offer, but its refusal must be a rule's, and not the protocol's.
    was_typed = any(field["kind"] in ("text", "number") and field["label"] != "Reason" for field in sent.changed_fields)
    # Someone played after the GM was shown what a rewind or a correction would do.
    was_a_race = reply["code"] == "overtaken"
    is_a_rule = reply["code"] not in ("bad_command", "bad_message", "server_fault")
    return was_marked or was_a_race or (was_typed and is_a_rule)
