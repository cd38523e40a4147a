"""Who must answer next, and how it is put to them."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from itertools import islice

from msgspec.structs import replace

from tiltyard.domain.engine.api import AnyPrompt, Ask, Choice, Command, Declaration, FreeCommand, Reason, count
from tiltyard.domain.narrative.attack import plan_attack
from tiltyard.domain.narrative.dice.faces import assemble
from tiltyard.domain.narrative.dice.odds import Odds, odds_of
from tiltyard.domain.narrative.dice.symbols import SPECIAL, Line, symbols_left
from tiltyard.domain.narrative.free import rolls as free_rolls
from tiltyard.domain.narrative.free.commands import RollDice
from tiltyard.domain.narrative.grammar import the
from tiltyard.domain.narrative.structured import commands as cmd
from tiltyard.domain.narrative.structured.prompts import choices, limits
from tiltyard.domain.narrative.structured.prompts.details import (
    Allowed,
    Dice,
    FurtherTrigger,
    ManeuverMenu,
    Price,
    Purchase,
    ReadyDice,
    Source,
    SpendDetail,
    TurnDetail,
)
from tiltyard.domain.narrative.structured.prompts.offers import maneuver_menu
from tiltyard.domain.narrative.structured.prompts.trial import refusal_of
from tiltyard.domain.narrative.structured.rules import attacks, checks, driving, maneuvers, order, spending
from tiltyard.domain.narrative.structured.rules.abilities import activate, may_upgrade_own_check
from tiltyard.domain.narrative.structured.rules.budget import budget_of, immobilized_objection
from tiltyard.domain.narrative.structured.rules.menu import menu
from tiltyard.domain.narrative.structured.state import Game, P
from tiltyard.events.narrative.checks import Half
from tiltyard.events.narrative.standing import Combatant

KINDS = {
    "claim": "you take your side's first open slot",
    "turn": "your turn passes with nothing done",
    "hidden_turn": "",  # It never holds up play, so standing orders have nothing to do.
    "spend": "advantage buys a critical or more hits, then heals strain, then boosts the next ally",
    "threat": "threat becomes strain, and a Despair upgrades the roller's next difficulty",
    "free_maneuver": "a maneuver outside your turn is declined",
    "free_attack": "an attack that a critical grants is declined",
}


def asks(game: Game) -> list[Ask]:
    if roll := game.roll:
        waiting = [Ask("spend", roll.combatant, str(game.rolls))] if roll.advantage or roll.triumph else []
        if roll.threat or roll.despair:
            waiting.append(Ask("threat", roll.combatant, str(game.rolls), gm=True))
        return waiting
    if order.next_step(game):
        return []
    if game.chances:
        return [Ask(game.chances[0].chance, game.chances[0].combatant, str(game.rolls))]
    if game.acting:
        waiting = [Ask("turn", game.acting, f"t{game.people[game.acting].turns}")]
    elif slot := order.open_slot(game):
        waiting = [Ask("claim", who.profile.id, f"r{game.round}s{slot.number}") for who in order.claimants(game, slot)]
    else:
        return []
    for combatant, who in game.hidden.items():
        if order.hidden_may_act(game, who):
            waiting.append(Ask("hidden_turn", combatant, f"r{game.round}", gm=True, hidden=True))
    return waiting


def prompt(game: Game, ask: Ask) -> AnyPrompt:
    match ask.kind:
        case "claim":
            claim = cmd.Claim(ask.combatant)
            name = the(game.people[ask.combatant].profile)
            return ask.prompt(f"{name} may take the open slot.", claim, (Choice(f"{name:goes} now", claim),))
        case "spend":
            return _spending(game, ask, "advantage")
        case "threat":
            return _spending(game, ask, "threat")
        case "free_maneuver" | "free_attack":
            return _chance(game, ask)
    return _turn(game, ask)


@lru_cache(maxsize=4096)
def _dice(reasons: tuple[Reason, ...]) -> tuple[str, tuple[Source, ...], Odds]:
    pool = assemble(reasons)
    # Four places are more than a player reads, and keep a prompt short.
    exact = odds_of(pool)
    odds = Odds(*[round(getattr(exact, name), 4) for name in Odds.__struct_fields__])
    return pool.letters, tuple([Source(reason.amount, reason.of, reason.note) for reason in reasons]), odds


def _offered(ready_checks: Iterable[choices.ReadyCheck]) -> tuple[list[Choice[Command]], tuple[ReadyDice, ...]]:
    ready, offers = [], []
    for place, (label, command, plan) in enumerate(islice(ready_checks, choices.MOST_CHECKS)):
        pool, sources, odds = _dice(plan.reasons)
        ready.append(Choice(f"{label} ({pool}, {odds.success:.0%})", command))
        offers.append(ReadyDice(pool, sources, odds, place))
    return ready, tuple(offers)


def _asked(game: Game, ask: Ask) -> Combatant:
    return order.as_their_turn_opens(game, game.hidden[ask.combatant]) if ask.hidden else game.people[ask.combatant]


def weigh(game: Game, ask: Ask, command: Command) -> Dice | Allowed | ManeuverMenu | None:
    """Refuses whatever the command itself would be refused for."""
    if isinstance(command, RollDice):
        return Dice(*_dice(free_rolls.weigh(game, ask.combatant, command, ask.kind == "playing").reasons))
    if isinstance(command, FreeCommand):
        return None
    who, in_turn = _asked(game, ask), ask.kind in cmd.TURNS

    def require(act: Callable[[P], object]) -> None:
        if refusal := refusal_of(game, who, act):
            raise refusal

    if isinstance(command, Declaration):
        command = replace(command, combatant=ask.combatant)
    match command:
        case cmd.EndTurn() | cmd.Decline():
            return maneuver_menu(game, who, budget_of(game.options, who) if in_turn else None)
        case cmd.Maneuver():
            require(partial(maneuvers.maneuver, command=command, free=not in_turn))
            return Allowed()
        case cmd.Activate():
            require(partial(activate, who=who, command=command))
            return Allowed()
        case cmd.Attack():
            require(partial(attacks.require_legal, who=who, command=command, free=not in_turn))
            plan = plan_attack(attacks.attack_of(game, who, command), command.modifiers)
        case cmd.Check():
            require(partial(checks.check, who=who, command=command))
            plan = checks.plan_skill(game, who, command)
        case cmd.Argue():
            require(partial(checks.argue, who=who, command=command))
            target = checks.audience_of(game, who, command)
            plan = checks.plan_argument(game, who, target, command.skill, command.motivation, command.modifiers)
        case cmd.Stunt():
            require(partial(checks.stunt, who=who, command=command))
            plan = driving.plan_stunt(game, who, driving.at_the_wheel(game, who), command.modifiers)
        case _:
            return None
    return Dice(*_dice(plan.reasons))


def _turn(game: Game, ask: Ask) -> AnyPrompt:
    who = _asked(game, ask)
    budget, near = budget_of(game.options, who), choices.nearest_foes(game, who)
    ready, offers = _offered(choices.ready_checks(game, who, near) if budget.actions else ())
    activations, abilities = choices.ready_abilities(game, who, budget)
    ready += activations
    if budget.pays:
        ready += choices.ready_maneuvers(game, who, near, budget)
    if budget.more_actions:
        ready.append(Choice("Buy another action", cmd.BuyAction(ask.combatant)))
    end = cmd.EndTurn(ask.combatant)
    heading = f"{the(who.profile):'s} {'hidden turn' if ask.hidden else 'turn'}."
    ready.append(Choice("End the turn", end))
    detail = TurnDetail(
        budget,
        offers,
        story_point=may_upgrade_own_check(game, who),
        turn=who.turns,
        abilities=abilities,
        action_limits=tuple(limits.on_actions(game, who, budget)),
        maneuver_limits=tuple(limits.on_maneuvers(game, who, budget)),
        approaches=choices.approaches(game, who, budget),
    )
    return ask.prompt(f"{heading} {budget.text}", end, ready, detail, heading)


def _chance(game: Game, ask: Ask) -> AnyPrompt:
    who, decline = game.people[ask.combatant], cmd.Decline(ask.combatant)
    near, attack = choices.nearest_foes(game, who), ask.kind == "free_attack"
    ready, offers = _offered(choices.ready_attacks(game, who, near) if attack else ())
    if not attack and not immobilized_objection(who):
        ready += choices.ready_maneuvers(game, who, near, None)
    text = f"{who.profile.name} may {'attack again' if attack else 'make a maneuver'} at once, at no cost."
    detail = TurnDetail(
        None,
        offers,
        story_point=may_upgrade_own_check(game, who),
        turn=who.turns,
        maneuver_limits=() if attack else tuple(limits.on_maneuvers(game, who, None)),
    )
    return ask.prompt(text, decline, (*ready, Choice("Let it go", decline)), detail)


def _further_triggers(lines: list[Line], left: int) -> Iterator[FurtherTrigger]:
    for line in lines:
        for times in range(2, line.most + 1) if line.option == "critical" else ():
            by_advantage = min(times, line.times_for(left))
            bonus = spending.FURTHER_TRIGGER * (times - 1)
            yield FurtherTrigger(times, bonus, by_advantage * line.cost, times - by_advantage)


def _spending(game: Game, ask: Ask, half: Half) -> AnyPrompt:
    roll = game.roll
    assert roll is not None
    (left, special), rare = symbols_left(roll, half), SPECIAL[half].capitalize()
    lines, spend = menu(game, roll, half), spending.COMMAND[half]
    ready: list[Choice[Command]] = []
    for line in lines:
        price = f"{line.cost} {half}" if line.times_for(left) else rare
        ready.append(Choice(f"{price}: {line.label}", spend(roll.combatant, line.option, line.target)))
    ready.append(Choice("Leave the rest", spend(roll.combatant, "done")))
    held = [f"{left} {half}"] if left else []
    if special:
        held.append(count(special, rare))
    prices = tuple([Price(line.cost, line.most) for line in lines])
    purchases = tuple([Purchase(line.label, min(line.times_for(left), line.most)) for line in lines])
    return ask.prompt(
        f"Spend {the(game.people[roll.combatant].profile):'s} {' and '.join(held)}.",
        spending.default_spend(game, roll, half, lines),
        tuple(ready),
        SpendDetail(half, left, special, prices, purchases, tuple(_further_triggers(lines, left))),
    )
