"""Tries a declaration with the rules' own code, so that what is offered and what is accepted cannot differ."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NoReturn

from msgspec.structs import replace

from tiltyard.domain.engine.api import Event, Play, Refusal
from tiltyard.domain.narrative.structured.evolve import evolve
from tiltyard.domain.narrative.structured.state import Game, P
from tiltyard.events.narrative.standing import Combatant


class _DiceAreDue(Exception):
    """The rules refuse nothing once they have rolled."""


class _Trial(Play[Game]):
    """It has a game and no table. It notes each rule that the GM could waive, and goes on as if they had."""

    def __init__(self, game: Game, waived: tuple[str, ...]) -> None:
        self._game = game
        self.hidden = False
        self.waived = waived
        self.broken: list[Refusal] = []

    @property
    def game(self) -> Game:
        return self._game

    def emit(self, *events: Event) -> None:
        for event in events:
            self._game = evolve(self._game, event)

    def forbid(self, code: str, message: str) -> None:
        if code not in self.waived:
            self.broken.append(Refusal(code, message, waivable=True))
            self.waived += (code,)

    def roll(self, combatant: str, dice: Sequence[str], *_: object, **__: object) -> NoReturn:
        raise _DiceAreDue


def refusal_of(
    game: Game, who: Combatant, act: Callable[[P], object], ignoring: tuple[str, ...] = ()
) -> Refusal | None:
    """What stops the act, if anything. It is waivable only if the GM's leave would be enough."""
    if who.profile.id in game.hidden:
        game = replace(game, hidden={**game.hidden, who.profile.id: who})
    trial = _Trial(game, ignoring)
    try:
        with suppress(_DiceAreDue):
            act(trial)
    except Refusal as impossible:
        return impossible
    return next(iter(trial.broken), None)
