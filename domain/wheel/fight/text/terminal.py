"""A Fight! as lines of text, and answers typed as words."""

from typing import Any

import msgspec

from tiltyard.domain.engine.api import AnyPrompt, Command, Names, Refusal, count, key_of, suggest
from tiltyard.domain.wheel import commands as wheel_cmd
from tiltyard.domain.wheel.fight import commands as cmd
from tiltyard.domain.wheel.fight.prompts.details import ForfeitDetail, Limits, ScriptDetail
from tiltyard.domain.wheel.fight.rules.actions import ACTIONS
from tiltyard.domain.wheel.fight.text.story import volley_words
from tiltyard.domain.wheel.fight.view import FightView
from tiltyard.domain.wheel.scripting import Secrets
from tiltyard.domain.wheel.text.story import modifier_words, toll_words
from tiltyard.events.wheel.moves import Move

_WORDS: dict[str, dict[str, object]] = {
    **{stance: {"stance": stance} for stance in ("neutral", "defensive", "aggressive")},
    **{bonus: {"bonus": bonus} for bonus in ("damage", "va")},
    **{ability: {"ability": ability} for ability in ("power", "brawling")},
    **{str(cost): {"cost": cost} for cost in range(1, 7)},
    "tackle": {"tackle": True},
    **{f"+{points}": {"persona": points} for points in range(1, 10)},
}
_SCRIPT_HELP = "Type three volleys with / between them and commas between actions, as: block, strike / avoid / strike"
_FORFEIT_HELP = "Type the action to give up, the one to change and what to, each place as VOLLEY.ACTION: 3.1 2.1 block"


def describe(view: FightView) -> list[str]:
    lines = []
    for who, fighter in view.fighters.items():
        profile = view.profiles[who]
        pairs = [pair for pair in view.pairs.values() if who in (pair.combatant, pair.foe)]
        facing = [view.profiles[pair.other(who)].name for pair in pairs]
        bested = [view.profiles[pair.other(who)].name for pair in pairs if pair.advantage == who]
        notes = [
            fighter.out,
            {"next": "enters next exchange", "held_back": "held back"}.get(view.to_enter.get(who, "")),
            fighter.weapon,
            count(fighter.toll.reflexes, "action"),
            facing and f"facing {' and '.join(facing)}",
            bested and f"has the advantage over {' and '.join(bested)}",
            fighter.wounds and f"wounds: {', '.join(fighter.wounds)} ({toll_words(fighter.toll) or 'no dice lost'})",
            fighter.stance != "neutral" and f"{fighter.stance} stance",
            fighter.down and "down",
            fighter.locks and f"locked −{sum(fighter.locks.values())}D",
            fighter.hesitation and f"hesitating for {fighter.hesitation}",
            *map(modifier_words, fighter.modifiers),
            view.phase == "script" and view.tempos[who].ready and "ready",
        ]
        lines.append(f"{profile.name} [{who}], {profile.side}: {'; '.join(str(note) for note in notes if note)}")
    for offer in view.free_rolls.values():
        ways = "; ".join(f"!spend_artha artha={pick.id} ({pick.label})" for pick in offer.picks)
        lines.append(f"{view.profiles[offer.spender].name} can still type: {ways}")
    if view.phase == "script":
        lines += [
            f"{_SCRIPT_HELP}. A target's id may follow an action, and +1 spends Persona on it.",
            f"Actions: {', '.join(ACTIONS)}",
        ]
    return [*lines, _FORFEIT_HELP] if view.phase == "forfeit" else lines


def describe_own(secret: object, names: Names) -> list[str]:
    secrets = msgspec.convert(secret, Secrets, str_keys=True, from_attributes=True)
    lines = [f"volley {number}: {volley_words(moves, names)}" for number, moves in secrets.volleys.items()]
    standing = " / ".join(volley_words(moves, names) for moves in secrets.standing)
    return [*lines, f"standing script: {standing}"] if standing else lines


def parse(prompt: AnyPrompt, line: str) -> Command:
    who, detail = prompt.combatant, prompt.detail
    if line in ("surrender", "flee"):
        return wheel_cmd.Surrender(combatant=who) if line == "surrender" else cmd.Flee(combatant=who)
    if isinstance(detail, ScriptDetail):
        if line == "again" and detail.last:
            return wheel_cmd.Script(combatant=who, volleys=detail.last)
        if line.count("/") != 2:
            raise Refusal("bad_command", f"{_SCRIPT_HELP}.")
        parts = [[text for text in volley.split(",") if text.strip(" -–")] for volley in line.split("/")]
        return wheel_cmd.Script(
            combatant=who, volleys=tuple(tuple(_move(t, detail.limits) for t in part) for part in parts)
        )
    if isinstance(detail, ForfeitDetail):
        give_up, change, to, *_ = (*line.split(None, 2), "", "", "")
        return cmd.Forfeit(combatant=who, give_up=_spot(give_up), change=_spot(change), to=_move(to, detail.limits))
    return cmd.Choose(combatant=who, pick=line[:120])


def _spot(text: str) -> cmd.Spot:
    volley, _, action = text.partition(".")
    if not (volley in ("2", "3") and action in map(str, range(1, 21))):
        raise Refusal("bad_command", f"{_FORFEIT_HELP}.")
    return cmd.Spot(volley=int(volley), action=int(action))


def _move(text: str, limits: Limits) -> Move:
    """An action in one word or several, and then in any order its target, its particulars and any free words."""
    words = text.split()
    # An action's name is up to three words long.
    size = next((n for n in (3, 2, 1) if n <= len(words) and key_of(" ".join(words[:n])) in ACTIONS), 0)
    if not size:
        word = words[0] if words else ""
        raise Refusal("no_such_action", f"{word[:60]!r} is not an action. {suggest(word, ACTIONS)}")
    action, rest = key_of(" ".join(words[:size])), []
    fields: dict[str, Any] = {"action": action}
    for word in words[size:]:
        if word.lower() in (*limits.targets, *limits.allies):
            fields["target"] = word.lower()
        elif word.lower() in _WORDS and action != "physical_action":
            fields |= _WORDS[word.lower()]
        else:
            rest.append(word)
    if rest:
        field = "weapon" if action == "draw_weapon" else "target" if ACTIONS[action].target != "none" else "what"
        fields[field] = " ".join(rest)[:60]
    return msgspec.convert(fields, Move)
