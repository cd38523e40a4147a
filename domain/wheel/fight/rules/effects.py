"""What each action does once its test is read. All of a slot's effects are worked from the state at its start."""

from collections.abc import Callable, Mapping, Sequence
from itertools import combinations

from tiltyard.domain.engine.api import Pick, Reason, count, title
from tiltyard.domain.wheel import steel, wounds
from tiltyard.domain.wheel.character import gear
from tiltyard.domain.wheel.character.profiles import LOCATIONS
from tiltyard.domain.wheel.choices import OpenStep
from tiltyard.domain.wheel.dice.readings import EACH_EXTRA
from tiltyard.domain.wheel.fight.rules import harm, position
from tiltyard.domain.wheel.fight.rules.actions import name_of
from tiltyard.domain.wheel.fight.rules.harm import LEVELS
from tiltyard.domain.wheel.fight.state import Fight, P, SlotStart, pair_key
from tiltyard.events.wheel import events as wheel_ev
from tiltyard.events.wheel import fight as ev
from tiltyard.events.wheel.characters import Lasts, Location, Modifier, Weapon
from tiltyard.events.wheel.fight import Act
from tiltyard.events.wheel.options import Options

_HITS = ("strike", "great_strike", "feint")


def _level_costs(options: Options, weapon: Weapon) -> tuple[int, ...]:
    """The extra successes that an Incidental, a Mark and a Superb hit take."""
    return 0, *[weapon.add * adds for adds in options.adds]


def worth(fight: Fight, who: str, row: str, target: str) -> Sequence[int]:
    """The numbers of extra successes that buy something."""
    options = fight.options
    if row in _HITS:
        levels = _level_costs(options, fight.weapon(who))
        aims = (0, *options.aim_costs) if fight.fighters[target].armor else (0,)
        return [level + aim for level in levels for aim in aims]
    if row == "avoid":
        return EACH_EXTRA[: fight.fighters[who].locks.get(target, 0)]
    if row == "command":
        return EACH_EXTRA[: max(fight.fighters[target].hesitation - 1, 0)]
    return {
        "block": EACH_EXTRA[: sum(options.block_costs)],
        "push": options.push_costs,
        "lock": EACH_EXTRA,
        "charge": (options.charge_down_cost,),
        "throw": EACH_EXTRA[: max(options.throw_costs) + options.throw_steel_cost],
    }.get(row, ())


def has_effect(fight: Fight, event: ev.ActionResolved) -> bool:
    """Whether anything comes of the action."""
    outcome, row = event.outcome, event.row
    if outcome is None:
        return row == "physical_action"
    if row == "avoid":
        return outcome.passed and event.target in fight.fighters[event.combatant].locks
    if row == "block":
        return outcome.extra >= min(fight.options.block_costs)
    return row != "counterstrike" and (outcome.passed or row == "charge")


def at_once(play: P, who: str, act: Act) -> None:
    """What needs no test. It comes before the rest, so one who gets up can be knocked down again."""
    move, fighter = act.move, play.game.fighters[who]
    if act.instead == "flinch":
        harm.falter(play, who)
    elif act.instead or move.part < move.cost:
        return
    elif move.stance:
        position.set_stance(play, who, move.stance, Reason("change_stance"))
    elif move.action in ("charge", "disengage"):
        position.set_stance(play, who, "neutral", Reason("stance_reset"))
    elif move.action == "get_up" and fighter.down:
        play.emit(ev.GotUp(who))
    elif move.weapon != fighter.weapon and move.weapon in play.game.profiles[who].weapons:
        play.emit(ev.WeaponDrawn(who, move.weapon))


def settle(play: P) -> None:
    """Plays the first effect that waits. Casualties are counted after the slot's last."""
    fight, event = play.game, play.game.effects[0]
    assert fight.slot_start is not None
    _EFFECTS[event.row](_Effect(play, event, fight.slot_start))
    play.emit(ev.ActionSettled())
    if not play.game.effects:
        was = fight.slot_start.fighters
        harm.count_casualties(play, [who for who, now in play.game.fighters.items() if who in was and now != was[who]])


class _Effect:
    """One action's effect while it is being settled."""

    def __init__(self, play: P, event: ev.ActionResolved, slot_start: SlotStart) -> None:
        self.play, self.event, self.slot_start = play, event, slot_start
        self.options = play.game.options
        self.who, self.foe = event.combatant, event.target
        self.extra = event.outcome.extra if event.outcome else 0
        self.why = Reason(event.row)
        self.step = OpenStep(play, "effect")

    def weapon(self, who: str) -> Weapon:
        weapons = self.play.game.profiles[who].weapons
        return weapons.get(self.slot_start.fighters[who].weapon, weapons[gear.FIST])

    def spend(self, ways: Mapping[str, str], default: str = "") -> str:
        """Asks which of these ways to take. Each is a pick's id with its words."""
        extra = f" with {self.extra} to spend" if self.extra else ""
        text = f"{self.play.game.name(self.who)}'s {name_of(self.event.action)} wins{extra}. Choose."
        pick = self.step.choose(self.who, "spend", self.who, text, [Pick(*way) for way in ways.items()], default)
        self.step.wait()
        return pick

    def edges(self) -> dict[str, str]:
        """What a Block's margin or a Beat can buy, in words."""
        return {
            "die": f"+{self.options.edge_dice}D on your next action",
            "ob": f"+{self.options.edge_ob} Ob on {self.play.game.name(self.foe)}'s next action",
        }

    def gain_edge(self) -> None:
        modifier = Modifier(name_of(self.event.row), self.options.edge_dice, 0, "action", self.event.row)
        self.play.emit(wheel_ev.ModifierAdded(self.who, modifier))

    def hinder(self, lasts: Lasts) -> None:
        name = f"{self.play.game.name(self.who)}'s {name_of(self.event.row)}"
        self.play.emit(wheel_ev.ModifierAdded(self.foe, Modifier(name, 0, self.options.edge_ob, lasts, self.event.row)))

    def take_advantage(self) -> None:
        position.take_advantage(self.play, self.who, self.foe, self.why)

    def land(self, weapon: Weapon, level: int, location: Location, reasons: list[Reason]) -> None:
        damage, va = weapon.ims[level], weapon.va
        reasons.insert(0, Reason("ims", damage, note="{}: {}/{}/{}".format(weapon.name, *weapon.ims)))
        if self.event.row == "great_strike":
            if self.play.game.acts[self.who].move.bonus == "va":
                va += self.options.great_strike_va
                reasons.append(Reason("great_strike", self.options.great_strike_va, of="VA"))
            else:
                damage += self.options.great_strike_damage
                reasons.append(Reason("great_strike", self.options.great_strike_damage, of="damage"))
        hit = ev.HitLanded(
            self.who,
            self.foe,
            weapon.name,
            LEVELS[level],
            location,
            f"{weapon.shade}{damage}",
            self.extra,
            tuple(reasons),
        )
        harm.land(self.play, hit, weapon, va, self.slot_start.fighters[self.foe].armor.get(location))


def _aim_cost(options: Options, offered: Location, place: Location) -> int:
    """The torso lies next to every other location, and they lie next to it alone."""
    to_neighbour, to_anywhere = options.aim_costs
    if place == offered:
        return 0
    return to_neighbour if "torso" in (place, offered) else to_anywhere


def _armor_words(dice: int) -> str:
    return count(dice, "armor die", "armor dice") if dice else "no armor dice"


def _hit(effect: _Effect) -> None:
    options, weapon = effect.options, effect.weapon(effect.who)
    armor, offered = effect.slot_start.fighters[effect.foe].armor, harm.offered_location(effect.step, effect.foe)
    costs = _level_costs(options, weapon)
    offered_first = sorted(LOCATIONS, key=lambda place: place != offered)
    aims = {place: _aim_cost(options, offered, place) for place in offered_first}
    best_level = {
        place: max(level for level, cost in enumerate(costs) if cost + aim <= effect.extra)
        for place, aim in aims.items()
        if aim <= effect.extra
    }
    cover = {place: harm.armor_dice(armor.get(place), weapon) for place in best_level}
    place = offered
    if min(cover.values()) < cover[offered]:
        places = {f"{LEVELS[level]}-{each}": each for each, level in best_level.items()}
        ways = {
            pick: f"{LEVELS[best_level[each]].title()} to the {title(each).lower()} ({_armor_words(cover[each])})"
            for pick, each in places.items()
        }
        hardest = max(places, key=lambda pick: (best_level[places[pick]], -cover[places[pick]]))
        place = places[effect.spend(ways, hardest)]
    level = best_level[place]
    reasons = [Reason("add", costs[level], "extra", f"Add {weapon.add}"), Reason("location", aims[place], "extra")]
    effect.land(weapon, level, place, reasons)


def _bundles(prices: Mapping[str, int], budget: int) -> list[tuple[str, ...]]:
    """The sets of things that the budget buys with nothing left to add, dearest first."""
    sets = [each for size in range(len(prices) + 1) for each in combinations(prices, size)]
    cost = {each: sum(prices[thing] for thing in each) for each in sets}
    affordable = [each for each in sets if cost[each] <= budget]
    full = [each for each in affordable if not any(set(each) < set(other) for other in affordable)]
    return sorted(full, key=lambda each: -cost[each])


def _block(effect: _Effect) -> None:
    words = {**effect.edges(), "lose": f"{effect.play.game.name(effect.foe)} loses the next action"}
    bundles = _bundles(dict(zip(words, effect.options.block_costs, strict=True)), effect.extra)
    ways = {"-".join(bundle): ", and ".join(words[thing] for thing in bundle) for bundle in bundles}
    bought = effect.spend(ways).split("-")
    if "die" in bought:
        effect.gain_edge()
    if "ob" in bought:
        effect.hinder("action")
    if "lose" in bought:
        effect.play.emit(wheel_ev.ActionLost(effect.foe, effect.why))


def _escape(effect: _Effect) -> None:
    held = effect.play.game.fighters[effect.who].locks.get(effect.foe, 0)
    # Unopposed, the success that met Ob 1 frees a die too.
    margin = effect.extra + 1 if effect.event.rule == "escape_unopposed" else effect.extra
    if freed := min(margin, held):
        effect.play.emit(ev.LockChanged(effect.who, effect.foe, held - freed, Reason("escape", -freed)))


def _beat(effect: _Effect) -> None:
    pair = effect.slot_start.pairs.get(pair_key(effect.who, effect.foe))
    if not (pair and pair.advantage == effect.who):
        effect.take_advantage()
    elif effect.spend(effect.edges()) == "die":
        effect.gain_edge()
    else:
        effect.hinder("action")


def _disarm(effect: _Effect) -> None:
    weapon, fighter = effect.weapon(effect.foe).name, effect.play.game.fighters[effect.foe]
    if weapon not in (gear.FIST, *fighter.dropped):
        in_hand = gear.FIST if fighter.weapon == weapon else fighter.weapon
        effect.play.emit(ev.WeaponDropped(effect.foe, weapon, in_hand))
    effect.take_advantage()


def _push(effect: _Effect) -> None:
    effect.hinder("test")
    for_advantage, for_fall = effect.options.push_costs
    if effect.extra >= for_advantage:
        effect.take_advantage()
    if effect.extra >= for_fall:
        wounds.knock_down(effect.play, effect.foe, effect.why)


def _lock(effect: _Effect) -> None:
    dice = effect.options.lock_dice + effect.extra
    held = effect.play.game.fighters[effect.foe].locks.get(effect.who, 0)
    effect.play.emit(ev.LockChanged(effect.foe, effect.who, held + dice, Reason("lock", dice)))


def _charge(effect: _Effect) -> None:
    play, outcome = effect.play, effect.event.outcome
    if not (outcome and outcome.passed):
        position.take_advantage(play, effect.foe, effect.who, Reason("charge_fails"))
        play.emit(wheel_ev.ActionLost(effect.who, Reason("charge_fails")))
        return
    effect.take_advantage()
    effect.hinder("test")
    if effect.extra >= effect.options.charge_down_cost:
        wounds.knock_down(play, effect.foe, effect.why)
        if play.game.acts[effect.who].move.tackle:
            wounds.knock_down(play, effect.who, Reason("charge", note="tackling"))


def _throw_ways(effect: _Effect) -> dict[str, str]:
    """What a Throw's extras can buy, in words: the most damage, or a Steel test and the most damage that is left."""
    options = effect.options

    def best_level(budget: int) -> str:
        return next((LEVELS[n] for n in (2, 1, 0) if options.throw_costs[n] <= budget), "")

    ways, level = {}, best_level(effect.extra)
    affords_steel = effect.extra >= options.throw_steel_cost
    beside_steel = best_level(effect.extra - options.throw_steel_cost)
    if level and level != beside_steel:
        ways[level] = f"{level.title()} damage"
    if beside_steel:
        ways[f"{beside_steel}-steel"] = f"{beside_steel.title()} damage and a Steel test"
    elif affords_steel:
        ways["steel"] = "a Steel test"
    return ways


def _throw(effect: _Effect) -> None:
    play, ways = effect.play, _throw_ways(effect)
    bought = effect.spend(ways).split("-") if ways else []
    level = next((n for n, name in enumerate(LEVELS) if name in bought), None)
    location = None if level is None else harm.offered_location(effect.step, effect.foe)
    wounds.knock_down(play, effect.foe, effect.why)
    if level is not None and location:
        fist = play.game.profiles[effect.who].weapons[gear.FIST]
        effect.land(fist, level, location, [Reason("throw", effect.options.throw_costs[level], "extra")])
    if "steel" in bought:
        steel.force(play, effect.foe, effect.why)


def _disengage(effect: _Effect) -> None:
    position.part(effect.play, effect.who, effect.foe, "disengage", out_of_reach=True)


def _command(effect: _Effect) -> None:
    if hesitation := effect.play.game.fighters[effect.foe].hesitation:
        effect.play.emit(ev.Rallied(effect.foe, effect.who, max(hesitation - effect.extra - 1, 0)))


def _intimidate(effect: _Effect) -> None:
    steel.force(effect.play, effect.foe, effect.why)


def _adjudicate(effect: _Effect) -> None:
    fight, who = effect.play.game, effect.who
    what = fight.acts[who].move.what
    task = "Answer" if effect.event.row == "assess" else "Rule on"
    text = f"{task} {fight.name(who)}'s {name_of(effect.event.row)}{f': {what}' if what else '.'}"
    effect.step.choose(who, "adjudicate", who, text, [Pick("done", "Play on")], gm=True)
    effect.step.wait()


_EFFECTS: dict[str, Callable[[_Effect], None]] = {
    **dict.fromkeys(_HITS, _hit),
    "block": _block,
    "avoid": _escape,
    "beat": _beat,
    "disarm": _disarm,
    "push": _push,
    "lock": _lock,
    "charge": _charge,
    "throw": _throw,
    "disengage": _disengage,
    "command": _command,
    "intimidate": _intimidate,
    "assess": _adjudicate,
    "physical_action": _adjudicate,
}
