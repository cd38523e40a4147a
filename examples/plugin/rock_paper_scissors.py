"""Scripted rock-paper-scissors: write three throws in secret, and win more of them than your rival."""

from itertools import product
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from tiltyard.domain.engine.api import Ask, Choice, Declaration, Entered, Event, Reveal, RuleSet, Secret, Tally

Throw = Literal["rock", "paper", "scissors"]
Script = tuple[Throw, Throw, Throw]
BEATS = {"rock": "scissors", "paper": "rock", "scissors": "paper"}


class Write(Declaration, tag="write"):
    answers = ("script",)
    script: Script


class Written(Secret):
    combatant: str
    script: Script | None = None


class Shown(Reveal):
    combatant: str
    script: Script


class RoundEnded(Event):
    pass


class Game(Struct, frozen=True):
    round: int = 1
    sides: dict[str, str] = {}
    ready: tuple[str, ...] = ()


def evolve(game: Game, event: Event) -> Game:
    match event:
        case Entered(combatant, side):
            return replace(game, sides={**game.sides, combatant: side})
        case Written(combatant):
            return replace(game, ready=(*game.ready, combatant))
        case RoundEnded():
            return replace(game, round=game.round + 1, ready=())
    return game


def prompt(game: Game, ask: Ask):
    choices = [Choice(", ".join(script), Write(ask.combatant, script)) for script in product(BEATS, repeat=3)]
    return ask.prompt("Write your three throws.", choices[0].command, choices)


def compare(play) -> None:
    first, second = play.game.sides
    throws = zip(play.reveal(Shown, first), play.reveal(Shown, second), strict=True)
    lead = sum((BEATS[ours] == theirs) - (BEATS[theirs] == ours) for ours, theirs in throws)
    play.emit(RoundEnded())
    if lead:
        play.end(play.game.sides[first if lead > 0 else second], "more throws won")


RULES = RuleSet(
    name="rps",
    blank=Game(),
    commands=(Write,),
    events=(Written, Shown, RoundEnded),
    decide=lambda play, command: play.emit(Written(command.combatant, command.script)),
    evolve=evolve,
    asks=lambda game: [Ask("script", player) for player in game.sides if player not in game.ready],
    prompt=prompt,
    tally=lambda game: {player: Tally(side) for player, side in game.sides.items()},
    tell=lambda e, names: f"{names[e.combatant]} throws {', '.join(e.script)}." if isinstance(e, Shown) else None,
    due=lambda game: len(game.ready) == len(game.sides),
    step=compare,
)
