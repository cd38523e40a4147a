"""What a roll's advantage, threat, Triumph and Despair can buy."""

from collections.abc import Iterator

from msgspec.structs import replace

from tiltyard.domain.engine.api import title
from tiltyard.domain.narrative.character.figures import has
from tiltyard.domain.narrative.defense import defense_of
from tiltyard.domain.narrative.dice import symbols
from tiltyard.domain.narrative.dice.symbols import MOST_TIMES, ONLY_SPECIAL, Line
from tiltyard.domain.narrative.effects import effects_on
from tiltyard.domain.narrative.gear import UNARMED, Arm, arm_named
from tiltyard.domain.narrative.grammar import the
from tiltyard.domain.narrative.structured.rules.checks import DEEP_FACETS
from tiltyard.domain.narrative.structured.state import Game, allies, foes
from tiltyard.events.narrative.checks import Half
from tiltyard.events.narrative.standing import Combatant, Roll

BENEFITS = ("aim", "cover", "stance", "evade")
"""The keys of the effects that threat can take away."""
AFFLICTIONS = {"burn": "burning", "concussive": "staggered", "ensnare": "immobilized", "disorient": "disoriented"}


def lines(game: Game, roll: Roll, half: Half) -> Iterator[Line]:
    """All that makes sense after this roll, affordable or not."""
    who = game.people[roll.combatant]
    arm = arm_named(game, who, roll.weapon) if roll.weapon else None
    target = game.people.get(roll.target)
    if half == "threat":
        yield from _threats(game, who, arm, target)
        return
    if arm:
        yield from _weapon(game, roll, arm, target)
    if target and roll.argued:
        for facet, words in target.motivations.items():
            if words is None:
                label = f"uncover {the(target.profile):'s} {facet}"
                yield Line("uncover", 3 if facet in DEEP_FACETS else 2, label, facet, rule="motivation")
    yield from _for_own_side(game, who)
    if target and not target.out:
        yield from _against(game, target, arm)


def menu(game: Game, roll: Roll, half: Half) -> list[Line]:
    """What is offered: the lines that can be paid for, and that would change something."""
    return list(_of_use(game, roll, symbols.affordable(lines(game, roll, half), roll, half)))


def _of_use(game: Game, roll: Roll, affordable: list[Line]) -> Iterator[Line]:
    for line in affordable:
        if line.option == "blast":
            if caught := [game.people[combatant].profile.name for combatant in caught_in_blast(game, roll)]:
                yield replace(line, label=f"{line.label} on {' and '.join(caught)}")
        elif not (line.option == "knockdown" and game.people[roll.target].prone):
            yield line


def caught_in_blast(game: Game, roll: Roll) -> dict[str, int]:
    """How many of each combatant. The one who was struck is not caught again, but the rest of their group is."""
    people = game.people
    target = people[roll.target]
    caught = {roll.target: min(target.standing, roll.group - (roll.successes > 0))}
    caught.update({other: people[other].standing for other in target.engaged})
    return {combatant: heads for combatant, heads in caught.items() if heads and not people[combatant].out}


def _weapon(game: Game, roll: Roll, arm: Arm, target: Combatant | None) -> Iterator[Line]:
    qualities, cost, bought = arm.qualities, game.options.quality_cost, game.bought
    hit, standing = roll.successes > 0, target is None or not target.out
    if target and "blast" in qualities and "blast" not in bought:
        yield Line("blast", cost if hit else cost + 1, f"Blast {qualities['blast']}", rule="blast")
    if not hit:
        return
    minions = target is not None and target.profile.tier == "minion"
    beyond_harm = target is not None and (target.out == "dead" or (minions and not standing))
    # Further triggers of one critical are bought with it, so each wounding hit allows one purchase.
    if game.wounding_hits > bought.count("critical") and arm.weapon.critical and not beyond_harm:
        yield Line(
            "critical", arm.weapon.critical, "a critical", most=1 if minions else MOST_TIMES, rule="critical_trigger"
        )
    if not standing:
        return
    if roll.auto_fire:
        yield Line("auto_fire", cost, "another hit (Auto-fire)", most=MOST_TIMES, rule="auto_fire")
    if (linked := qualities.get("linked", 0) - bought.count("linked")) > 0:
        yield Line("linked", cost, "another hit (Linked)", most=linked, rule="linked")
    if roll.second_weapon and "second_weapon" not in bought:
        yield Line("second_weapon", 2, f"a hit with {roll.second_weapon}", rule="two_weapons")
    for quality in (*AFFLICTIONS, "stun", "knockdown") if target else ():
        if quality in qualities and quality not in bought:
            rating = "" if quality == "knockdown" else f" {qualities[quality]}"
            yield Line(quality, cost, title(quality) + rating, rule=quality)


def _for_own_side(game: Game, who: Combatant) -> Iterator[Line]:
    friends = allies(game, who)
    yield from symbols.healing(who)
    if friends:
        yield Line("boost_next", 1, "a boost for the next ally to act", most=10)
    turn = who.turn
    if turn and turn.maneuvers + turn.free_maneuvers < game.options.maneuver_limit and not has(who, "immobilized"):
        yield Line("maneuver", 2, "a maneuver")
    yield from symbols.boosts((who, *friends))
    if game.kind in ("combat", "driving") and "defense" not in game.bought:
        yield Line("defense", 3, "+1 defense through the next turn")
    if game.environment and "ignore_environment" not in game.bought:
        yield Line("ignore_environment", 3, "ignore the environment through the next turn")
    yield from symbols.upgrades((who, *friends))


def _against(game: Game, target: Combatant, arm: Arm | None) -> Iterator[Line]:
    name = the(target.profile)
    yield Line("setback_target", 2, f"a setback on {name:'s} next check", most=10)
    effects = effects_on(game, target)
    if arm and (defense_of(game, target, effects, melee=True) or defense_of(game, target, effects, melee=False)):
        yield Line("no_defense", 3, f"{name:has} no defense this round")
    if arm and target.held:
        yield Line("disarm", 3, f"disarm {name}")
    yield Line("upgrade_target", ONLY_SPECIAL, f"upgrade the difficulty of {name:'s} next check", most=10)


def _threats(game: Game, who: Combatant, arm: Arm | None, target: Combatant | None) -> Iterator[Line]:
    name, side = the(who.profile), (who, *allies(game, who))
    yield from symbols.straining(who)
    for key in BENEFITS:
        if effect := who.effects.get(key):
            yield Line("lose_benefit", 1, f"{name:loses} {effect.modifier.name}", key)
    for foe in foes(game, who):
        # In their own turn it would be a way round the limit.
        if not (foe.turn or has(foe, "immobilized")):
            yield Line("enemy_maneuver", 2, f"a maneuver for {foe.profile.name}", foe.profile.id)
    if target and not target.out:
        yield Line("boost_target", 2, f"a boost for {target.profile.name}", most=10)
    yield from symbols.setbacks(side)
    if not who.prone:
        yield Line("prone", 3, f"{name:falls} prone")
    yield from symbols.difficulty_upgrades(side)
    if arm and not arm.melee and not arm.use.empty:
        yield Line("out_of_ammo", ONLY_SPECIAL, f"{arm.weapon.name} runs out of ammunition")
    if arm and arm.weapon is not UNARMED:
        yield Line("damage_weapon", ONLY_SPECIAL, f"{arm.weapon.name} is damaged")
