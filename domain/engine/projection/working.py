"""The arithmetic behind a figure, as data that a client can lay out or work again, and as a sentence."""

from collections.abc import Iterable, Sequence
from typing import Literal, Self

from msgspec import Struct
from msgspec.structs import replace

Op = Literal[
    "add",
    "count_from",
    "count_up_to",
    "times",
    "divide_down",
    "divide_up",
    "at_least",
    "at_most",
    "upgrade_into",
    "upgrade_from",
    "look_up",
]
Thrown = tuple[str, str]
"""A kind of die, and what is printed on the face that it shows."""

_SUMS = ("add", "count_from", "count_up_to")


class Band(Struct, frozen=True, array_like=True):
    """A row of a table. It runs up to the next."""

    least: int | None
    name: str


class Operation(Struct, frozen=True, omit_defaults=True):
    op: Op
    text: str
    """The step in words, with the mark that joins it to the one before."""
    value: int
    """The figure after this step."""
    amount: int = 0
    label: str = ""
    faces: tuple[int, ...] = ()
    plain: int = 0
    """For `upgrade_into`, the dice that are there to be upgraded."""
    bands: tuple[Band, ...] = ()


class Working(Struct, frozen=True, omit_defaults=True):
    says: str
    """The result in words."""
    result: int
    steps: tuple[Operation, ...]
    """They start from 0."""
    outcome: str = ""
    """The name of the band that a `look_up` found."""


class Worked(str):
    """A line of an explanation with its arithmetic. As a string it is the terminal's line."""

    working: Working
    dice: tuple[Thrown, ...]

    def __new__(cls, working: Working, dice: Iterable[Thrown] = ()) -> Self:
        line = super().__new__(cls, f"{working.says}: {''.join(step.text for step in working.steps)}.")
        line.working, line.dice = working, tuple(dice)
        return line


class Figure:
    """Works a figure out step by step: `Figure(7, "damage").take(2, "soak").gives(5, "Vex takes 5 wounds")`."""

    def __init__(self, amount: int | None = None, label: str = "") -> None:
        self.value = 0
        self._steps: list[Operation] = []
        self._outcome = ""
        if amount is not None:
            self.add(amount, label)

    def add(self, amount: int, label: str) -> Self:
        text = f"{self._sign(amount < 0)}{abs(amount)} ({label})"
        return self._then(Operation("add", text, self.value + amount, amount, label))

    def take(self, amount: int, label: str) -> Self:
        """Unlike `add`, it shows a 0 as taken off."""
        text = f"{self._sign(amount >= 0)}{abs(amount)} ({label})"
        return self._then(Operation("add", text, self.value - amount, -amount, label))

    def count_from(self, least: int, faces: Sequence[int], label: str = "") -> Self:
        """Adds 1 for each die that shows `least` or more."""
        return self._count("count_from", least, faces, sum(face >= least for face in faces), f"{least} or more", label)

    def count_up_to(self, most: int, faces: Sequence[int], label: str = "") -> Self:
        wanted = "1s" if most == 1 else f"{most} or less"
        return self._count("count_up_to", most, faces, sum(face <= most for face in faces), wanted, label)

    def times(self, factor: int, label: str) -> Self:
        return self._change("times", f"× {factor}", self.value * factor, factor, label)

    def divide_down(self, divisor: int, label: str) -> Self:
        return self._change("divide_down", f"÷ {divisor} rounded down", self.value // divisor, divisor, label)

    def divide_up(self, divisor: int, label: str) -> Self:
        return self._change("divide_up", f"÷ {divisor} rounded up", -(-self.value // divisor), divisor, label)

    def at_least(self, floor: int, label: str = "") -> Self:
        """It is a step only if it changes the figure."""
        return self._change("at_least", f"but at least {floor}", floor, floor, label) if self.value < floor else self

    def at_most(self, cap: int, label: str = "", *, always: bool = False) -> Self:
        """It is a step only if it changes the figure, or is `always` to be shown."""
        if self.value <= cap and not always:
            return self
        return self._change("at_most", f"but at most {cap}", min(self.value, cap), cap, label)

    def upgrade_into(self, upgrades: int, plain: int, label: str) -> Self:
        """The figure counts the better dice. An upgrade turns a plain die into one, or else adds a plain die."""
        gained = min(upgrades, plain) + max(upgrades - plain, 0) // 2
        text = f"{self._sign(False)}{gained} (upgrading {plain} {_how_often(upgrades)}: {label})"
        return self._then(Operation("upgrade_into", text, self.value + gained, upgrades, label, plain=plain))

    def upgrade_from(self, upgrades: int, label: str) -> Self:
        """The figure counts the plain dice of the same upgrades."""
        left = self.value - upgrades if upgrades <= self.value else (upgrades - self.value) % 2
        return self._change("upgrade_from", f"upgraded {_how_often(upgrades)}", left, upgrades, label)

    def look_up(self, bands: Sequence[tuple[int | None, str]], words: str = "") -> Self:
        """Finds the last band that the figure reaches. `words` stand in the sentence in place of the whole table."""
        reached = [name for least, name in bands if least is None or least <= self.value]
        self._outcome = reached[-1] if reached else ""
        table = ", ".join(
            f"{name} at the lowest" if least is None else f"{name} from {signed(least)}" for least, name in bands
        )
        text = f"; {words or table}"
        return self._then(Operation("look_up", text, self.value, bands=tuple(Band(*band) for band in bands)))

    def gives(self, result: int, says: str, outcome: str = "", dice: Iterable[Thrown] = ()) -> str:
        """The line. `result` and `outcome` are what the log holds.

        If the steps come to anything else, as they may after a rule is fixed, the line has no working and says so.
        """
        if (self.value, self._outcome) != (result, outcome):
            return f"{says}, by the rules as they then stood."
        if not self._steps:
            self.add(0, "nothing")
        steps = tuple(self._steps)
        if len(steps) == 1:
            # The result has said the number, so a lone term needs only its source.
            steps = (replace(steps[0], text=steps[0].text.partition("(")[2].removesuffix(")")),)
        return Worked(Working(says, result, steps, outcome), dice)

    def _sign(self, minus: bool) -> str:
        if not self._steps:
            return "−" if minus else ""
        joint = "" if self._steps[-1].op in _SUMS else f" = {signed(self.value)},"
        return f"{joint} {'−' if minus else '+'} "

    def _count(self, op: Op, face: int, faces: Sequence[int], found: int, wanted: str, label: str) -> Self:
        where = f"{wanted} among {' '.join(map(str, faces))}" if faces else "no dice"
        text = f"{self._sign(False)}{found} ({where}{f', {label}' if label else ''})"
        return self._then(Operation(op, text, self.value + found, face, label, tuple(faces)))

    def _change(self, op: Op, words: str, value: int, amount: int, label: str) -> Self:
        if not self._steps:
            self.add(0, "to begin with")
        so_far = f" = {signed(self.value)}" if len(self._steps) > 1 else ""
        return self._then(Operation(op, f"{so_far}, {words}{f' ({label})' if label else ''}", value, amount, label))

    def _then(self, step: Operation) -> Self:
        # A label may be a name of a subclass of `str`, which cannot be encoded.
        self._steps.append(replace(step, label=str(step.label)))
        self.value = step.value
        return self


def signed(number: int) -> str:
    """With a true minus sign, as in the steps."""
    return str(number).replace("-", "−")


def _how_often(times: int) -> str:
    return {1: "once", 2: "twice", 3: "three times"}.get(times, f"{times} times")
