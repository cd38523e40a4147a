"""Scripted rock-paper-scissors: write three throws in secret, and win more of them than your rival."""

from itertools import product
from typing import Literal

from msgspec import Struct, structs

from tiltyard.domain.engine import api

Throw = Literal["rock", "paper", "scissors"]
Script = tuple[Throw, Throw, Throw]
BEATS: dict[Throw, Throw] = {"rock": "scissors", "paper": "rock", "scissors": "paper"}


class Write(api.Declaration, frozen=True, tag="write"):
    answers = ("script",)
    script: Script


class Written(api.Secret, frozen=True):
    combatant: str
    script: Script | None = None


class Shown(api.Reveal, frozen=True):
    combatant: str
    script: Script


class RoundEnded(api.Event, frozen=True):
    pass


class Game(Struct, frozen=True):
    round: int = 1
    sides: dict[str, str] = {}
    ready: tuple[str, ...] = ()


def evolve(game: Game, event: api.Event) -> Game:
    match event:
        case api.Entered(combatant, side):
            return structs.replace(game, sides={**game.sides, combatant: side})
        case Written(combatant):
            return structs.replace(game, ready=(*game.ready, combatant))
        case RoundEnded():
            return structs.replace(game, round=game.round + 1, ready=())
    return game


def prompt(game: Game, ask: api.Ask) -> api.AnyPrompt:
    choices = [api.Choice(", ".join(each), Write(ask.combatant, each)) for each in product(BEATS, BEATS, BEATS)]
    return ask.prompt("Write your three throws.", choices[0].command, choices)


def compare(play: api.Play[Game]) -> None:
    first, second = play.game.sides
    throws = zip(play.reveal(Shown, first), play.reveal(Shown, second), strict=True)
    lead = sum((BEATS[ours] == theirs) - (BEATS[theirs] == ours) for ours, theirs in throws)
    play.emit(RoundEnded())
    if lead:
        play.end(play.game.sides[first if lead > 0 else second], "more throws won")


RULES: api.RuleSet[Game, Game] = api.RuleSet(
    name="rps",
    blank=Game(),
    commands=(Write,),
    events=(Written, Shown, RoundEnded),
    decide=lambda play, command: play.emit(Written(command.combatant, command.script)),
    evolve=evolve,
    asks=lambda game: [api.Ask("script", player) for player in game.sides if player not in game.ready],
    prompt=prompt,
    tally=lambda game: {player: api.Tally(side) for player, side in game.sides.items()},
    tell=lambda e, names: f"{names[e.combatant]} throws {', '.join(e.script)}." if isinstance(e, Shown) else None,
    due=lambda game: len(game.ready) == len(game.sides),
    step=compare,
    most_combatants=2,
)
