"""Spending artha: Persona and Deeds before a roll, and Fate and Deeds after it."""

from collections.abc import Iterable, Mapping, Sequence

from msgspec.structs import replace

from tiltyard.domain.engine.api import MAX_DICE, Pick, Play, Reason, count
from tiltyard.domain.wheel.choices import OpenStep
from tiltyard.domain.wheel.dice import pools, readings
from tiltyard.domain.wheel.dice.readings import Reading
from tiltyard.domain.wheel.dice.throws import label_of, throw_more, throw_open_ended
from tiltyard.domain.wheel.state import C, Conflict
from tiltyard.events.wheel import events as ev
from tiltyard.events.wheel.characters import Artha
from tiltyard.events.wheel.options import Options
from tiltyard.events.wheel.rolls import Pool, Roll

_ANY_NUMBER = 100
"""Stands for the successes that open-ended dice could add, which have no limit."""


def spend(play: Play[C], who: str, spent: Artha) -> None:
    for kind in ("persona", "deeds", "fate"):
        if points := getattr(spent, kind):
            held = play.game.fighters[who].artha
            play.emit(ev.ArthaSpent(who, kind, points, replace(held, **{kind: getattr(held, kind) - points})))


# Before the roll


def boosted(options: Options, pool: Pool, boost: Artha) -> Pool:
    doubling = boost.deeds * pools.own_dice(pool) * (options.deeds_factor - 1)
    return pools.with_dice(pool, Reason("deeds", doubling), Reason("persona", boost.persona * options.persona_dice))


def ask_before(
    step: OpenStep[C],
    all_pools: Mapping[str, Pool],
    unrolled: Iterable[str],
    tests: Sequence[Reading],
    scripted: Mapping[str, int],
) -> dict[str, Artha]:
    """What is to be spent on each of the `unrolled` pools, by key. Persona that is `scripted` is the default."""
    conflict, boosts = step.play.game, {}
    unspent: dict[str, Artha] = {}
    awaiting: set[str] = set()
    for key in unrolled:
        pool = all_pools[key]
        who = pool.combatant
        held = unspent.get(who, conflict.fighters[who].artha)
        pledged = min(scripted.get(key, 0), held.persona, conflict.options.persona_limit)
        if not (held.persona or held.deeds) or who in awaiting or not (pledged or step.wants(who, "boost")):
            continue
        ways = {
            f"persona-{persona}-deeds-{deeds}" if persona or deeds else "no": Artha(0, persona, deeds)
            for deeds in range(min(held.deeds, 1, pools.own_dice(pool)) + 1)
            for persona in range(min(held.persona, conflict.options.persona_limit) + 1)
        }
        reading = next((each for each in tests if each.key == key), None)
        picks = [_boost_pick(conflict.options, name, way, key, all_pools, reading) for name, way in ways.items()]
        text = f"Spend artha on {conflict.name(who)}'s {label_of(key)} before the roll?"
        default = next(name for name, way in ways.items() if way == Artha(0, pledged, 0))
        boosts[key] = boost = ways[step.choose_for_pool(pool, "boost", key, text, picks, default)]
        unspent[who] = replace(held, persona=held.persona - boost.persona, deeds=held.deeds - boost.deeds)
        # A character is asked about one roll at a time, so that two rolls cannot spend the same point.
        if len(ways) > 1 and step.wants(who, "boost") and step.picked("boost", key) not in ways:
            awaiting.add(who)
    step.wait()
    return boosts


def _boost_pick(
    options: Options, name: str, boost: Artha, key: str, all_pools: Mapping[str, Pool], reading: Reading | None
) -> Pick:
    pool = boosted(options, all_pools[key], boost)
    spent = [f"{boost.persona} Persona"] if boost.persona else []
    spent += ["Deeds"] if boost.deeds else []
    odds = readings.chance(options, reading, {**all_pools, key: pool}) if reading else None
    return Pick(name, f"{' and '.join(spent) or 'None'}: {pool.size}D", odds)


# After the roll


def ask_after(step: OpenStep[C], key: str, tests: Sequence[Reading], awaiting: set[str]) -> bool:
    """Offers whatever could change a test that this roll is part of. Returns whether the roll has changed.

    `awaiting` holds the characters who have yet to answer, and the rolls that their answers bear on. Nothing more is
    asked about those, since an answer can change the next question.
    """
    conflict, rolls = step.play.game, step.rolls
    roll, options = rolls[key], conflict.options
    who = roll.pool.combatant
    held = conflict.fighters[who].artha
    if not (held.fate or held.deeds) or who in awaiting or key in awaiting:
        return False
    its_tests = [each for each in tests if key in (each.key, each.against)]
    involved = {other for each in its_tests for other in (each.key, each.against) if other}

    def results(gain: int) -> list[tuple[bool, int]]:
        improved = {**rolls, key: replace(roll, successes=roll.successes + gain)}
        return [readings.result(options, each, improved) for each in its_tests]

    ways = ways_after(options, roll, held)
    picks = [Pick(name, label) for name, (label, gain) in ways.items() if results(gain) != results(0)]
    if not picks:
        return False
    # With the number of throws in its path, the question is put again whenever either side's dice have changed.
    about = f"{key}/{sum(len(rolls[other].more) for other in involved)}"
    text = f"{conflict.name(who)}'s {label_of(key)}: {_score(options, key, its_tests[0], rolls)}. Spend artha?"
    pick = step.choose_for_pool(roll.pool, "artha", about, text, [Pick("no", "Let it stand"), *picks])
    if pick != step.picked("artha", about) and step.wants(who, "artha"):
        awaiting |= {who, *involved}
    if pick != "no":
        rolls[key] = spend_after(step.play, roll, pick, label_of(key))
    return pick != "no"


def roll_in_question(conflict: Conflict, choice: ev.ChoiceOffered) -> Roll | None:
    """The shown roll that a choice of `ask_after` is about. The stored choice names it only in its path."""
    if choice.kind != "artha":
        return None
    step, _kind, *key, _throws = choice.about.split("/")
    return conflict.rolls.get("/".join([step, *key]))


def _fates_spent(roll: Roll) -> int:
    return sum(throw.rule in ("fate_open", "fate_reroll") for throw in roll.more)


def _is_open_ended(roll: Roll) -> bool:
    return bool(roll.pool.opens or _fates_spent(roll))


def _sixes(options: Options, roll: Roll) -> int:
    faces = [*roll.faces, *(face for throw in roll.more for face in throw.faces)]
    return sum(face >= options.open_on for face in faces)


def ways_after(options: Options, roll: Roll, held: Artha) -> dict[str, tuple[str, int]]:
    """What artha can still do to the roll, each in words and with the most successes that it could add."""
    ways, is_open = {}, _is_open_ended(roll)
    if held.fate and _fates_spent(roll) < options.fate_limit:
        if is_open and roll.failures:
            ways["fate"] = "Fate: reroll one failure", _ANY_NUMBER
        elif not is_open and (sixes := _sixes(options, roll)):
            ways["fate"] = f"Fate: open-end, for {count(sixes, 'more die', 'more dice')}", _ANY_NUMBER
    had_deeds = any(each.rule == "deeds" for each in roll.pool.dice) or any(each.rule == "deeds" for each in roll.more)
    if held.deeds and roll.failures and not had_deeds:
        failures = "the failure" if roll.failures == 1 else f"all {roll.failures} failures"
        ways["deeds"] = f"Deeds: reroll {failures}", _ANY_NUMBER if is_open else roll.failures
    return ways


def _score(options: Options, key: str, reading: Reading, rolls: Mapping[str, Roll]) -> str:
    """How the test stands, from the side of the roll with this key."""
    outcome = readings.read(options, reading, rolls)
    ours, theirs = (outcome.total, outcome.obstacle) if reading.key == key else (outcome.obstacle, outcome.total)
    return f"{ours} against {theirs}" if reading.against else f"{ours} against Ob {theirs}"


def spend_after(play: Play[C], roll: Roll, kind: str, why: str) -> Roll:
    options = play.game.options
    spend(play, roll.pool.combatant, Artha(**{kind: 1}))
    if kind == "fate" and not _is_open_ended(roll):
        roll = throw_more(play, roll, "fate_open", min(_sixes(options, roll), MAX_DICE), f"{why}, with Fate")
    else:
        dice, rule = (1, "fate_reroll") if kind == "fate" else (min(roll.failures, MAX_DICE), "deeds")
        roll = throw_more(play, replace(roll, failures=roll.failures - dice), rule, dice, f"{why}, with {kind.title()}")
    return throw_open_ended(play, roll, roll.more[-1].faces, options.open_on if _is_open_ended(roll) else 0, why)
