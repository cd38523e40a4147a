"""Throwing the dice of a step's tests: help and artha before, the roll, and artha after."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence

from msgspec.structs import replace

from tiltyard.domain.engine.api import MAX_DICE, Pick, Reason, count
from tiltyard.domain.wheel.choices import OpenStep
from tiltyard.domain.wheel.dice import pools, readings
from tiltyard.domain.wheel.dice.readings import Reading
from tiltyard.domain.wheel.fight.rules.actions import title
from tiltyard.domain.wheel.fight.state import P
from tiltyard.events.wheel import events as wheel_ev
from tiltyard.events.wheel.characters import Artha
from tiltyard.events.wheel.options import Options
from tiltyard.events.wheel.rolls import Outcome, Pool, Roll, Throw

DIE = "d6"
DICE = {DIE: ("1", "2", "3", "4", "5", "6")}
MAX_CHAIN = 50
"""Open-ended dice stop after this many throws, which only typed dice can reach."""
_BOUNDLESS = 100

Helpers = Callable[[str], Sequence[str]]
"""Who could help with a roll, by its key."""


def key_of(who: str, what: str) -> str:
    return f"{who}/{what}"


def label_of(key: str) -> str:
    return title(key.rpartition("/")[2])


def test(
    step: OpenStep, wanted: dict[str, Pool], tests: Sequence[Reading], helpers: Helpers | None = None
) -> list[Outcome]:
    """Rolls each pool once and reads each test. Suspends play until everyone has had their say."""
    play, rolls = step.play, step.rolls
    for key in wanted:
        if stored := step.stored_roll(key):
            rolls[key] = stored
    fresh = {key: pool for key, pool in wanted.items() if key not in rolls}
    if helpers and play.game.options.help:
        _ask_for_help(step, fresh, helpers)
    boosts = _ask_for_boosts(step, wanted | fresh, list(fresh), tests)
    for key, pool in fresh.items():
        if boost := boosts.get(key):
            _spend(play, pool.combatant, boost)
            pool = _boosted(play.game.options, pool, boost)
        rolls[key] = roll_pool(play, pool, label_of(key))
    pondered: set[str] = set()
    while any(_offer_artha(step, key, tests, pondered) for key in wanted):
        pass
    step.wait()
    return [readings.read(play.game.options, reading, rolls) for reading in tests]


def roll_pool(play: P, pool: Pool, why: str) -> Roll:
    thrown = play.roll(pool.combatant, (DIE,) * pool.size, why)
    won = sum([face >= pool.needs for face in thrown.faces])
    roll = Roll(pool, thrown.faces, won, (), pool.size - won, thrown.typed)
    return _chain(play, roll, thrown.faces, pool.opens, why)


def _again(play: P, roll: Roll, rule: str, dice: int, why: str) -> Roll:
    thrown = play.roll(roll.pool.combatant, (DIE,) * dice, why)
    won = sum([face >= roll.pool.needs for face in thrown.faces])
    more = (*roll.more, Throw(rule, thrown.faces))
    return Roll(
        roll.pool, roll.faces, roll.successes + won, more, roll.failures + dice - won, roll.typed or thrown.typed
    )


def _chain(play: P, roll: Roll, faces: Sequence[int], opens: int, why: str) -> Roll:
    while opens and (dice := sum([face >= opens for face in faces])) and len(roll.more) < MAX_CHAIN:
        roll = _again(play, roll, "open_ended", dice, f"{why}, open-ended")
        faces = roll.more[-1].faces
    return roll


def _spend(play: P, who: str, spent: Artha) -> None:
    for kind in ("persona", "deeds", "fate"):
        if points := getattr(spent, kind):
            held = play.game.fighters[who].artha
            play.emit(wheel_ev.ArthaSpent(who, kind, points, replace(held, **{kind: getattr(held, kind) - points})))


# Before the roll


def _ask_for_help(step: OpenStep, wanted: dict[str, Pool], helpers: Helpers) -> None:
    fight = step.play.game
    offers: dict[str, dict[str, Reason]] = {}
    for key, pool in wanted.items():
        for helper in helpers(key):
            if step.wants(helper, "help") and (die := pools.helping_die(fight, helper, pool.ability)).amount:
                offers.setdefault(helper, {})[key] = die
    for helper, dice in offers.items():
        picks = [
            Pick(key, f"Give {fight.name(wanted[key].combatant)}'s {label_of(key)} +{die.amount}D")
            for key, die in dice.items()
        ]
        pick = step.choose(helper, "help", helper, f"Does {fight.name(helper)} help?", [Pick("no", "No"), *picks])
        if pick in dice:
            wanted[pick] = pools.with_dice(wanted[pick], dice[pick])
    step.wait()


def _boosted(options: Options, pool: Pool, boost: Artha) -> Pool:
    doubling = boost.deeds * pools.own_dice(pool) * (options.deeds_factor - 1)
    return pools.with_dice(pool, Reason("deeds", doubling), Reason("persona", boost.persona * options.persona_dice))


def _ask_for_boosts(
    step: OpenStep, table: dict[str, Pool], keys: Sequence[str], tests: Sequence[Reading]
) -> dict[str, Artha]:
    fight, boosts = step.play.game, {}
    pledged: Counter[tuple[str, str]] = Counter()
    thinking = set()
    for key in keys:
        pool = table[key]
        who, held = pool.combatant, fight.fighters[pool.combatant].artha
        if not (held.persona or held.deeds) or who in thinking or not step.wants(who, "boost"):
            continue
        ways = {
            f"persona-{persona}-deeds-{deeds}" if persona or deeds else "no": Artha(0, persona, deeds)
            for deeds in range(min(held.deeds - pledged[who, "deeds"], 1, pools.own_dice(pool)) + 1)
            for persona in range(min(held.persona - pledged[who, "persona"], fight.options.persona_limit) + 1)
        }
        reading = next((each for each in tests if each.key == key), None)
        picks = [_boost_pick(fight.options, name, way, key, table, reading) for name, way in ways.items()]
        text = f"Spend artha on {fight.name(who)}'s {label_of(key)} before the roll?"
        boosts[key] = boost = ways[step.choose_for_pool(pool, "boost", key, text, picks)]
        pledged.update({(who, "persona"): boost.persona, (who, "deeds"): boost.deeds})
        # One question at a time for a fighter, so that two rolls cannot spend the same point.
        if len(ways) > 1 and step.picked("boost", key) not in ways:
            thinking.add(who)
    step.wait()
    return boosts


def _boost_pick(
    options: Options, name: str, way: Artha, key: str, table: Mapping[str, Pool], reading: Reading | None
) -> Pick:
    pool = _boosted(options, table[key], way)
    words = " and ".join([f"{way.persona} Persona"] * bool(way.persona) + ["Deeds"] * way.deeds) or "None"
    odds = readings.chance(options, reading, {**table, key: pool}) if reading else None
    return Pick(name, f"{words}: {pool.size}D", odds)


# After the roll


def _fates(roll: Roll) -> int:
    return sum(throw.rule in ("fate_open", "fate_reroll") for throw in roll.more)


def _sixes(options: Options, roll: Roll) -> int:
    return sum(face >= options.open_on for faces in (roll.faces, *(each.faces for each in roll.more)) for face in faces)


def _ways_after(options: Options, roll: Roll, held: Artha) -> dict[str, tuple[str, int]]:
    """What artha can still do to the roll, each in words and with the most successes that it could add."""
    ways, is_open = {}, roll.pool.opens or _fates(roll)
    if held.fate and _fates(roll) < options.fate_limit:
        if is_open and roll.failures:
            ways["fate"] = "Fate: reroll one failure", _BOUNDLESS
        elif not is_open and (sixes := _sixes(options, roll)):
            ways["fate"] = f"Fate: open-end, for {count(sixes, 'more die', 'more dice')}", _BOUNDLESS
    doubled = any(each.rule == "deeds" for each in roll.pool.dice) or any(each.rule == "deeds" for each in roll.more)
    if held.deeds and roll.failures and not doubled:
        failures = "the failure" if roll.failures == 1 else f"all {roll.failures} failures"
        ways["deeds"] = f"Deeds: reroll {failures}", _BOUNDLESS if is_open else roll.failures
    return ways


def _offer_artha(step: OpenStep, key: str, tests: Sequence[Reading], pondered: set[str]) -> bool:
    """Whether the roll has changed.

    `pondered` holds the fighters who have been asked and the rolls that their answers bear on. Those wait, since an
    answer can change the next question. All the rest are asked at once.
    """
    fight, rolls = step.play.game, step.rolls
    roll, options = rolls[key], fight.options
    who = roll.pool.combatant
    held = fight.fighters[who].artha
    if not (held.fate or held.deeds) or who in pondered or key in pondered:
        return False
    bearing = [each for each in tests if key in (each.key, each.against)]
    involved = {other for each in bearing for other in (each.key, each.against) if other}

    def results(gain: int) -> list[tuple[bool, int]]:
        table = {**rolls, key: replace(roll, successes=roll.successes + gain)}
        return [readings.result(options, each, table) for each in bearing]

    ways = _ways_after(options, roll, held)
    picks = [Pick(name, label) for name, (label, gain) in ways.items() if results(gain) != results(0)]
    if not picks:
        return False
    about = f"{key}/{sum(len(rolls[other].more) for other in involved)}"
    text = f"{fight.name(who)}'s {label_of(key)}: {_standing(options, key, bearing[0], rolls)}. Spend artha?"
    picks.insert(0, Pick("no", "Let it stand"))
    pick = step.choose_for_pool(roll.pool, "artha", about, text, picks)
    if pick != step.picked("artha", about) and step.wants(who, "artha"):
        pondered |= {who, *involved}
    if pick != "no":
        rolls[key] = _spend_after(step.play, roll, pick, label_of(key))
    return pick != "no"


def _standing(options: Options, key: str, reading: Reading, rolls: Mapping[str, Roll]) -> str:
    outcome = readings.read(options, reading, rolls)
    ours, theirs = (outcome.total, outcome.obstacle)[:: 1 if reading.key == key else -1]
    return f"{ours} against {theirs}" if reading.against else f"{ours} against Ob {theirs}"


def _spend_after(play: P, roll: Roll, kind: str, why: str) -> Roll:
    options = play.game.options
    _spend(play, roll.pool.combatant, Artha(**{kind: 1}))
    if kind == "fate" and not (roll.pool.opens or _fates(roll)):
        roll = _again(play, roll, "fate_open", min(_sixes(options, roll), MAX_DICE), f"{why}, with Fate")
    else:
        dice, rule = (1, "fate_reroll") if kind == "fate" else (min(roll.failures, MAX_DICE), "deeds")
        roll = _again(play, replace(roll, failures=roll.failures - dice), rule, dice, f"{why}, with {kind.title()}")
    return _chain(play, roll, roll.more[-1].faces, options.open_on if roll.pool.opens or _fates(roll) else 0, why)
