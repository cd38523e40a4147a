"""In Burning Wheel, players spend artha with the dice in sight, so what a step has emitted stands while it waits."""

from collections.abc import Sequence

from msgspec.structs import asdict

from tiltyard.domain.engine.api import Choose, Offer, Pick, Play, Step, Suspended, pick_named
from tiltyard.domain.wheel.state import C
from tiltyard.events.wheel import events as ev
from tiltyard.events.wheel.rolls import Pool, Roll


class OpenStep(Step[C]):
    """Before its last `wait`, it may emit only what it will not emit again when it is replayed.

    Its offers, picks and rolls are events of the game's own, and stay in the game's state under their paths.
    """

    __slots__ = ("_pool", "rolls")

    def __init__(self, play: Play[C], name: str) -> None:
        super().__init__(play, name)
        self.rolls: dict[str, Roll] = {}
        self._pool: Pool | None = None

    def choose_for_pool(
        self, pool: Pool, kind: str, about: str, text: str, picks: Sequence[Pick], default: str = ""
    ) -> str:
        """A choice for the pool's roller, whose prompt shows the pool."""
        self._pool = pool
        pick = self.choose(pool.combatant, kind, about, text, picks, default)
        self._pool = None
        return pick

    def wants(self, who: str, kind: str) -> bool:
        """Nobody is asked in the commit that creates the encounter, before the start, or after the end."""
        table = self.play.table
        return table.seq > 0 and table.under_way and self.play.keeps(who, kind)

    def picked(self, kind: str, about: str) -> str | None:
        return self.play.game.picks.get(self.path(kind, about))

    def offer(self, offer: Offer) -> None:
        super().offer(offer)
        self.play.emit(ev.ChoiceOffered(**asdict(offer), pool=self._pool))

    def stored_roll(self, key: str) -> Roll | None:
        """The roll that an earlier play of this step left on the table."""
        return self.play.game.rolls.get(f"{self.name}/{key}")

    def wait(self) -> None:
        if not self.offers:
            return
        for key, roll in self.rolls.items():
            if roll != self.stored_roll(key):
                self.play.emit(ev.RollShown(f"{self.name}/{key}", roll))
        raise Suspended


def choose(play: Play[C], command: Choose) -> None:
    assert play.ask is not None
    choice = play.game.choice(play.ask.mark)
    pick = pick_named(choice.picks, command.pick)
    play.emit(ev.ChoiceMade(choice.combatant, choice.kind, choice.about, pick))
