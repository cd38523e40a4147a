"""What any seat can send at any time, in any conflict."""

from typing import Annotated

from msgspec import Meta

from tiltyard.domain.engine.api import FreeCommand, Id, Key, Label, Seq, commands_in
from tiltyard.domain.narrative.dice.odds import MAX_LENGTH
from tiltyard.events.narrative.checks import Half
from tiltyard.events.narrative.sheets import Characteristic, Modifier, Small


class RollDice(FreeCommand, frozen=True, tag="roll_dice"):
    """A roll that no prompt calls for, of a bare `pool` or of a `skill`."""

    pool: Annotated[str, Meta(max_length=MAX_LENGTH)] | None = None
    skill: Key | None = None
    difficulty: Small | None = None
    """Left out: Average for a skill that nobody opposes, and otherwise none."""
    characteristic: Characteristic | None = None
    target: Id | None = None
    """Who opposes it, in place of a difficulty."""
    against: Key | None = None
    """The skill that they oppose it with."""
    combatant: Id | None = None
    """Left out: the seat's own character, if it has one."""
    modifiers: Annotated[tuple[Modifier, ...], Meta(max_length=8)] = ()
    story_point: bool = False
    """Spends one to upgrade the roll."""
    private: bool = False


class SpendSymbols(FreeCommand, frozen=True, tag="spend_symbols"):
    """After a free roll. "words" buys what `text` says, and "done" leaves the rest of that half."""

    option: Key
    half: Half = "advantage"
    """The roller spends advantage and Triumph, and the GM threat and Despair."""
    roll: Seq | None = None
    """The number that the view gives it. Left out: the latest of which this seat can spend that half."""
    target: Label = ""
    times: Annotated[int, Meta(ge=1, le=200)] = 1
    """How often to buy the line. With "words", how many symbols it costs."""
    special: bool = False
    """Pay with a Triumph or Despair, though the other symbols would do."""

    @property
    def spends(self) -> str:
        return "" if self.option == "done" else self.half


class UpgradeDifficulty(FreeCommand, frozen=True, tag="upgrade_difficulty"):
    """The GM spends a story point against someone's next check, with no combatant of their own."""

    target: Id


FREE_COMMANDS = commands_in(globals())
