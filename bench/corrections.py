"""How long a correction and its dry run take in one process, at their usual and their worst."""

from collections.abc import Callable, Iterator
from functools import partial
from time import perf_counter

from bench.figures import Figure, Readings, Scale, side_by_side
from bench.growth import grown
from bench.recording import RULES
from tiltyard.domain.engine.core.commands import Nested, PlayAgain
from tiltyard.domain.engine.core.context import REACH, CommandEnvelope
from tiltyard.domain.engine.journal import Journal
from tiltyard.domain.engine.projection.gate import Projection
from tiltyard.events.base import GM
from tiltyard.events.table import DiceRolled

PATIENCE_MS = 1000


def more_dice(rules: str, combatant: str) -> Nested:
    if rules == "fight":
        return {"type": "add_modifier", "combatant": combatant, "name": "Luck", "dice": 2}
    return {"type": "add_modifier", "combatant": combatant, "modifier": {"name": "Luck", "boost": 2}}


def rolls_in(journal: Journal) -> list[tuple[int, str]]:
    """Each commit that counts and that rolled for someone, with the first to roll."""
    rolls = []
    for commit in journal.commits[1:]:
        rollers = [event.combatant for event in commit.events if type(event) is DiceRolled and event.combatant]
        if rollers and not journal.table.scene.undoing_of(commit.seq):
            rolls.append((commit.seq, rollers[0]))
    return rolls


def milliseconds(work: Callable[[], object]) -> float:
    began = perf_counter()
    work()
    return 1000 * (perf_counter() - began)


def dry_runs(journal: Journal) -> Readings:
    reader = Projection(journal.rules, journal.table, GM)
    past = journal.past(reader.past_for_dry_run())
    tries = [partial(reader.dry_run, past, seq, more_dice(journal.rules.name, who)) for seq, who in rolls_in(journal)]
    times = sorted(map(milliseconds, tries))
    return {"median": times[len(times) // 2], "worst": times[-1]}


def longest_replay(journal: Journal) -> Readings:
    copy, command = Journal(journal.rules, journal.records), PlayAgain(rolls_in(journal)[0][0], text="Again.")
    ms = milliseconds(lambda: copy.play(CommandEnvelope(GM, command), 0, lambda: "0" * 32))
    return {"ms": ms, "commits": copy.table.seq - journal.table.seq}


def measure(scale: Scale) -> Iterator[Figure]:
    for rules in RULES:
        journal = grown(rules, min(scale.long_log // 10, REACH - 100)).journal
        works = {"dry": partial(dry_runs, journal), "replay": partial(longest_replay, journal)}
        found = side_by_side(scale.runs, works)
        for which, ms in found["dry"].items():
            yield Figure(f"Dry run of two more dice ({rules}), {which}", ms, PATIENCE_MS, "a second", "ms")
        name = f"Correction ({rules}), {found['replay']['commits']:.0f} commits"
        yield Figure(name, found["replay"]["ms"], PATIENCE_MS, "a second", "ms")
