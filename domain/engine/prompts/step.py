"""Asking in the middle of a command or step. It stops, and is played again from its top once all have answered."""

from collections.abc import Sequence
from typing import Generic, TypeVar

from tiltyard.domain.engine.core.play import Play, Suspended
from tiltyard.domain.engine.core.refusal import Refusal, suggest
from tiltyard.events.table import Offer, Pick, PicksAsked

G = TypeVar("G")


class Step(Generic[G]):
    """Call `choose` for each choice that can be put at the same time, and then `wait` before acting on any."""

    __slots__ = ("name", "offers", "play")

    def __init__(self, play: Play[G], name: str) -> None:
        self.play = play
        self.name = f"@{name}"
        self.offers: list[Offer] = []

    def choose(
        self, who: str, kind: str, about: str, text: str, picks: Sequence[Pick], default: str = "", gm: bool = False
    ) -> str:
        """The pick that was made, or else the default, which is the first unless it is named.

        `kind` is the kind of prompt, and `about` tells this choice from the step's others of that kind.
        """
        ids = [pick.id for pick in picks]
        if (made := self.picked(kind, about)) in ids:
            return str(made)
        default = default or ids[0]
        if (len(picks) > 1 or gm) and self.wants("" if gm else who, kind):
            self.offer(Offer(who, kind, self.path(kind, about), text, tuple(picks), default, gm))
        return default

    def wait(self) -> None:
        """Suspends play if anyone has been asked."""
        if self.offers:
            raise Suspended(PicksAsked(tuple(self.offers)))

    def wants(self, who: str, kind: str) -> bool:
        """Whether to ask, or to take the default at once. With nobody named, it is the GM who would be asked."""
        return self.play.may_wait and not self.play.hidden and self.play.keeps(who, kind)

    def picked(self, kind: str, about: str) -> str | None:
        return self.play.picks.get(self.path(kind, about))

    def path(self, kind: str, about: str) -> str:
        return f"{self.name}/{kind}/{about}"

    def offer(self, offer: Offer) -> None:
        self.offers.append(offer)


def pick_named(picks: Sequence[Pick], pick_id: str) -> Pick:
    by_id = {pick.id: pick for pick in picks}
    if pick_id not in by_id:
        raise Refusal("no_such_pick", f"{pick_id!r} is not on offer. {suggest(pick_id, by_id)}")
    return by_id[pick_id]
