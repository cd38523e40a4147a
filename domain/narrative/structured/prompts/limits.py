"""Why a turn has less than the usual, and which maneuvers would be wasted."""

from collections.abc import Iterator

from tiltyard.domain.narrative.character.figures import has
from tiltyard.domain.narrative.defense import shelter_of
from tiltyard.domain.narrative.effects import effects_on
from tiltyard.domain.narrative.grammar import the
from tiltyard.domain.narrative.harm import strain_objection
from tiltyard.domain.narrative.structured.rules import budget as rules
from tiltyard.domain.narrative.structured.rules.budget import Budget
from tiltyard.domain.narrative.structured.state import Game
from tiltyard.domain.narrative.wording import effect_lasts
from tiltyard.events.narrative.standing import Combatant, Condition


def _because(who: Combatant, condition: Condition, result: str) -> list[str]:
    """A sentence for each effect that brings the condition, with its name and how long it lasts."""
    return [
        f"{effect.modifier.name}, {effect_lasts(effect, who.turns)}: {result}."
        for effect in who.effects.values()
        if effect.condition == condition
    ]


def on_actions(game: Game, who: Combatant, budget: Budget) -> Iterator[str]:
    if has(who, "staggered"):
        yield from _because(who, "staggered", f"{the(who.profile)} can take no action")
        return
    yield from _because(who, "strained_actions", f"each action costs {rules.STRAINED_ACTION} strain")
    if budget.actions:
        return
    used = rules.turn_of(who).actions_used
    if used:
        yield f"{the(who.profile):has} used {'the action' if used == 1 else f'{used} actions'} of this turn."
    else:
        yield "The GM has ruled that this turn has no action."
    if game.options.extra_actions and not budget.more_actions:
        objection = rules.further_action_objection(who) or strain_objection(who, budget.action_strain)
        yield from objection[1:] if objection else ()


def on_maneuvers(game: Game, who: Combatant, budget: Budget | None) -> Iterator[str]:
    """With no `budget`, for a maneuver outside their turn."""
    if has(who, "immobilized"):
        yield from _because(who, "immobilized", f"{the(who.profile)} can make no maneuver")
    elif budget and (objection := rules.maneuver_objection(game.options, who)):
        yield objection[1]
    elif budget and not budget.free_maneuvers:
        yield from _because(who, "no_free_maneuver", "no maneuver is free")
        if "strain" not in budget.pays and (objection := strain_objection(who, budget.maneuver_strain)):
            yield objection[1]
        if not budget.pays:
            yield "No action is left to trade for one."


def waste_of(game: Game, who: Combatant, maneuver: str, budget: Budget | None) -> str:
    """Why a legal maneuver would gain nothing, if so."""
    if maneuver not in ("aim", "take_cover", "guarded_stance"):
        return ""
    if game.kind not in ("combat", "driving"):
        return "Nobody attacks in this scene."
    if maneuver == "aim":
        lapses_unused = game.options.aim == "source" and not _may_still_attack(who, budget)
        return "No attack is left in this turn, and an aim ends as the next begins." if lapses_unused else ""
    melee = maneuver == "guarded_stance"
    # A stance that is taken again lasts a turn longer.
    others = [effect for effect in effects_on(game, who) if effect is not who.effects.get("stance")]
    if shelter := shelter_of(who, others, melee):
        defense = f"{'melee' if melee else 'ranged'} defense {shelter.amount}"
        return f"{the(who.profile):has} {defense} already, and this does not add to it."
    return ""


def _may_still_attack(who: Combatant, budget: Budget | None) -> bool:
    if budget is None:
        return False
    traded = budget.pays == ("action",)
    may_be_granted = any(ability.grants_action for ability in who.profile.abilities)
    return budget.actions + budget.more_actions > traded or may_be_granted
