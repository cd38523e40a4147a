"""Asking in the middle of a step. The step stops, and is played again from its top once all have answered."""

from collections.abc import Sequence

from tiltyard.domain.engine.api import Refusal, suggest
from tiltyard.domain.wheel.fight import commands as cmd
from tiltyard.domain.wheel.fight.state import P
from tiltyard.events.wheel import events as wheel_ev
from tiltyard.events.wheel.rolls import Pool, Roll


class Waiting(Exception):
    """Someone has been asked. All that the step has emitted so far stands."""


class Step:
    """Before its last `wait`, a step may emit only what it will not emit again when it is replayed."""

    __slots__ = ("asked", "name", "play", "rolls")

    def __init__(self, play: P, name: str) -> None:
        self.play = play
        self.name = f"@{name}"
        self.asked = False
        self.rolls: dict[str, Roll] = {}

    def wants(self, who: str, kind: str) -> bool:
        """Whether to ask, or to take the default at once. With no fighter named, it is the GM who would be asked."""
        table = self.play.table
        return table.seq > 0 and table.under_way and self.play.keeps(who, kind)

    def picked(self, kind: str, about: str) -> str | None:
        return self.play.game.picks.get(f"{self.name}/{kind}/{about}")

    def choose(
        self,
        who: str,
        kind: str,
        about: str,
        text: str,
        picks: Sequence[wheel_ev.Pick],
        default: str = "",
        pool: Pool | None = None,
        gm: bool = False,
    ) -> str:
        """The pick that was made, or else the default, which is the first unless it is named."""
        ids = [pick.id for pick in picks]
        if (made := self.picked(kind, about)) in ids:
            return str(made)
        default = default or ids[0]
        if (len(picks) > 1 or gm) and self.wants("" if gm else who, kind):
            path = f"{self.name}/{kind}/{about}"
            self.play.emit(wheel_ev.ChoiceOffered(who, kind, path, text, tuple(picks), default, gm, pool))
            self.asked = True
        return default

    def lying(self, key: str) -> Roll | None:
        """The roll that an earlier play of this step left on the table."""
        return self.play.game.rolls.get(f"{self.name}/{key}")

    def wait(self) -> None:
        if not self.asked:
            return
        for key, roll in self.rolls.items():
            if roll != self.lying(key):
                self.play.emit(wheel_ev.RollShown(f"{self.name}/{key}", roll))
        raise Waiting


def choose(play: P, command: cmd.Choose) -> None:
    assert play.ask is not None
    choice = play.game.choice(play.ask.mark)
    picks = {pick.id: pick for pick in choice.picks}
    if command.pick not in picks:
        raise Refusal("no_such_pick", f"{command.pick!r} is not on offer. {suggest(command.pick, picks)}")
    play.emit(wheel_ev.ChoiceMade(choice.combatant, choice.kind, choice.about, picks[command.pick]))
