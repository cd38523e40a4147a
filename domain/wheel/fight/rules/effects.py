"""What each action does once its test is read. All of a slot's effects are worked from the state at its start."""

from collections.abc import Callable, Mapping, Sequence
from itertools import combinations

from tiltyard.domain.engine.api import Pick, Reason
from tiltyard.domain.wheel.character import gear
from tiltyard.domain.wheel.character.profiles import LOCATIONS
from tiltyard.domain.wheel.choices import OpenStep
from tiltyard.domain.wheel.dice.readings import EACH_EXTRA
from tiltyard.domain.wheel.fight.rules import harm, position
from tiltyard.domain.wheel.fight.rules.actions import title
from tiltyard.domain.wheel.fight.rules.harm import LEVELS
from tiltyard.domain.wheel.fight.state import Fight, P, SlotStart, pair_key
from tiltyard.events.wheel import events as wheel_ev
from tiltyard.events.wheel import fight as ev
from tiltyard.events.wheel.characters import Lasts, Location, Modifier, Weapon
from tiltyard.events.wheel.fight import Act

_HITS = ("strike", "great_strike", "feint")


def worth(fight: Fight, who: str, row: str, target: str) -> Sequence[int]:
    """The numbers of extra successes that buy something."""
    options = fight.options
    if row in _HITS:
        levels = (0, *[fight.weapon(who).add * adds for adds in options.adds])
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


def follow(fight: Fight, event: ev.ActionResolved) -> bool:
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
    fight, event = play.game, play.game.effects[0]
    assert fight.before is not None
    _EFFECTS[event.row](_Effect(play, event, fight.before))
    play.emit(ev.ActionSettled())
    if not play.game.effects:
        was = fight.before.fighters
        harm.count_casualties(play, [who for who, now in play.game.fighters.items() if who in was and now != was[who]])


class _Effect:
    def __init__(self, play: P, event: ev.ActionResolved, before: SlotStart) -> None:
        self.play, self.event, self.before = play, event, before
        self.options = play.game.options
        self.who, self.foe = event.combatant, event.target
        self.extra = event.outcome.extra if event.outcome else 0
        self.why = Reason(event.row)
        self.step = OpenStep(play, "effect")

    def weapon(self, who: str) -> Weapon:
        weapons = self.play.game.profiles[who].weapons
        return weapons.get(self.before.fighters[who].weapon, weapons[gear.FIST])

    def spend(self, ways: Mapping[str, str], default: str = "") -> str:
        name = self.play.game.name(self.who)
        text = (
            f"{name}'s {title(self.event.action)} wins{f' with {self.extra} to spend' if self.extra else ''}. Choose."
        )
        pick = self.step.choose(self.who, "spend", self.who, text, [Pick(*way) for way in ways.items()], default)
        self.step.wait()
        return pick

    def edges(self) -> dict[str, str]:
        """What a Block's margin or a Beat can buy, in words."""
        return {
            "die": f"+{self.options.edge_dice}D on your next action",
            "ob": f"+{self.options.edge_ob} Ob on {self.play.game.name(self.foe)}'s next action",
        }

    def edge(self) -> None:
        modifier = Modifier(title(self.event.row), self.options.edge_dice, 0, "action", self.event.row)
        self.play.emit(wheel_ev.ModifierAdded(self.who, modifier))

    def hinder(self, lasts: Lasts) -> None:
        name = f"{self.play.game.name(self.who)}'s {title(self.event.row)}"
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
        harm.land(self.play, hit, weapon, va, self.before.fighters[self.foe].armor.get(location))


def _hit(effect: _Effect) -> None:
    options, weapon = effect.options, effect.weapon(effect.who)
    armor, offer = effect.before.fighters[effect.foe].armor, harm.offered(effect.step, effect.foe)
    costs = (0, *[weapon.add * adds for adds in options.adds])
    # The torso lies next to every other location, and they lie next to it alone.
    aims = {place: 0 if place == offer else options.aim_costs["torso" not in (place, offer)] for place in LOCATIONS}
    best = {
        place: max(level for level, cost in enumerate(costs) if cost + aim <= effect.extra)
        for place, aim in sorted(aims.items(), key=lambda item: item[0] != offer)
        if aim <= effect.extra
    }
    cover = {place: harm.armor_dice(armor.get(place), weapon) for place in best}
    place = offer
    if min(cover.values()) < cover[offer]:
        places = {f"{LEVELS[level]}-{each}": each for each, level in best.items()}
        ways = {
            name: f"{LEVELS[best[each]].title()} to the {title(each).lower()} ({cover[each] or 'no'} armor dice)"
            for name, each in places.items()
        }
        place = places[effect.spend(ways, max(places, key=lambda n: (best[places[n]], -cover[places[n]])))]
    reasons = [
        Reason("add", costs[best[place]], "extra", f"Add {weapon.add}"),
        Reason("location", aims[place], "extra"),
    ]
    effect.land(weapon, best[place], place, reasons)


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
    bought = effect.spend({"-".join(each): ", and ".join(map(words.__getitem__, each)) for each in bundles}).split("-")
    if "die" in bought:
        effect.edge()
    if "ob" in bought:
        effect.hinder("action")
    if "lose" in bought:
        effect.play.emit(wheel_ev.ActionLost(effect.foe, effect.why))


def _escape(effect: _Effect) -> None:
    held = effect.play.game.fighters[effect.who].locks.get(effect.foe, 0)
    if freed := min(effect.extra + (effect.event.rule == "escape_unopposed"), held):
        effect.play.emit(ev.LockChanged(effect.who, effect.foe, held - freed, Reason("escape", -freed)))


def _beat(effect: _Effect) -> None:
    pair = effect.before.pairs.get(pair_key(effect.who, effect.foe))
    if not (pair and pair.advantage == effect.who):
        effect.take_advantage()
    elif effect.spend(effect.edges()) == "die":
        effect.edge()
    else:
        effect.hinder("action")


def _disarm(effect: _Effect) -> None:
    weapon, fighter = effect.weapon(effect.foe).name, effect.play.game.fighters[effect.foe]
    if weapon not in (gear.FIST, *fighter.dropped):
        effect.play.emit(
            ev.WeaponDropped(effect.foe, weapon, gear.FIST if fighter.weapon == weapon else fighter.weapon)
        )
    effect.take_advantage()


def _push(effect: _Effect) -> None:
    effect.hinder("test")
    for_advantage, for_fall = effect.options.push_costs
    if effect.extra >= for_advantage:
        effect.take_advantage()
    if effect.extra >= for_fall:
        position.knock_down(effect.play, effect.foe, effect.why)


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
        position.knock_down(play, effect.foe, effect.why)
        if play.game.acts[effect.who].move.tackle:
            position.knock_down(play, effect.who, Reason("charge", note="tackling"))


def _throw(effect: _Effect) -> None:
    play, costs = effect.play, effect.options.throw_costs
    ways: dict[str, str] = {}
    for steel in (False, True):
        budget = effect.extra - steel * effect.options.throw_steel_cost
        hurt = [level for level, cost in zip(LEVELS, costs, strict=True) if cost <= budget][-1:]
        if budget >= 0 and (hurt or steel):
            if steel:
                ways.pop("".join(hurt), None)
            words = [*(f"{level.title()} damage" for level in hurt), *["a Steel test"] * steel]
            ways["-".join([*hurt, *["steel"] * steel])] = " and ".join(words)
    bought = effect.spend(ways).split("-") if ways else []
    level = next((n for n, name in enumerate(LEVELS) if name in bought), None)
    location = None if level is None else harm.offered(effect.step, effect.foe)
    position.knock_down(play, effect.foe, effect.why)
    if level is not None and location:
        fist = play.game.profiles[effect.who].weapons[gear.FIST]
        effect.land(fist, level, location, [Reason("throw", costs[level], "extra")])
    if "steel" in bought:
        harm.shake(play, effect.foe, effect.why)


def _disengage(effect: _Effect) -> None:
    position.part(effect.play, effect.who, effect.foe, "disengage", out_of_reach=True)


def _command(effect: _Effect) -> None:
    if owed := effect.play.game.fighters[effect.foe].hesitation:
        effect.play.emit(ev.Rallied(effect.foe, effect.who, max(owed - effect.extra - 1, 0)))


def _intimidate(effect: _Effect) -> None:
    harm.shake(effect.play, effect.foe, effect.why)


def _adjudicate(effect: _Effect) -> None:
    fight, who = effect.play.game, effect.who
    what = fight.acts[who].move.what
    task = "Answer" if effect.event.row == "assess" else "Rule on"
    text = f"{task} {fight.name(who)}'s {title(effect.event.row)}{f': {what}' if what else '.'}"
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
