"""How a bot plays, from the view and the prompt alone."""

from collections.abc import Sequence
from random import Random

from msgspec.structs import replace

from tiltyard.domain.engine.api import AnyPrompt, Command
from tiltyard.domain.narrative.structured import commands as cmd
from tiltyard.domain.narrative.structured.prompts.details import SpendDetail, TurnDetail
from tiltyard.domain.narrative.structured.rules.budget import Budget
from tiltyard.domain.narrative.structured.rules.ranges import BANDS
from tiltyard.domain.narrative.structured.view import Card, GameView

_PRESSING = ("critical", "auto_fire", "linked", "second_weapon", "blast", "burn", "stun", "uncover")
_GETTING_READY = ("mount", "stand", "reload", "prepare", "dismount", "engage", "move")
"""What brings a check within reach, most urgent first."""
_SPARE = ("take_cover", "guarded_stance", "assist", "evade", "stand", "reload", "prepare")
"""What is worth doing with a maneuver that would otherwise be lost."""


def tactics(view: GameView, prompt: AnyPrompt, rng: Random) -> Command:
    detail = prompt.detail
    if isinstance(detail, SpendDetail):
        return _spend(prompt, detail, rng)
    if not isinstance(detail, TurnDetail):
        return prompt.default
    bot = _Bot(view, prompt, detail, rng)
    if detail.budget:
        return bot.turn(detail.budget) or prompt.default
    return bot.best_check() or bot.first(_GETTING_READY) or bot.any_of(("aim", *_SPARE)) or prompt.default


def _spend(prompt: AnyPrompt, detail: SpendDetail, rng: Random) -> Command:
    lines = [choice.command for choice in prompt.choices[:-1] if isinstance(choice.command, cmd.Spend)]
    pressing = [line for line in lines if line.option in _PRESSING]
    if pressing and rng.random() < 0.7:
        return rng.choice(pressing)
    if not detail.left:
        # A Triumph or Despair is too rare for what one or two symbols buy.
        lines = [line for line, price in zip(lines, detail.prices, strict=True) if price.cost not in (1, 2)]
    return rng.choice(lines) if lines and rng.random() < 0.4 else prompt.default


class _Bot:
    """One decision."""

    def __init__(self, view: GameView, prompt: AnyPrompt, detail: TurnDetail, rng: Random) -> None:
        self.view, self.detail, self.rng = view, detail, rng
        self.own = prompt.combatant
        self.card: Card = view.combatants[self.own]
        self.commands = [choice.command for choice in prompt.choices]
        self.maneuvers = [command for command in self.commands if isinstance(command, cmd.Maneuver)]

    def chance(self, odds: float) -> bool:
        return self.rng.random() < odds

    def first(self, names: Sequence[str]) -> cmd.Maneuver | None:
        return next((maneuver for name in names for maneuver in self.maneuvers if maneuver.maneuver == name), None)

    def any_of(self, names: Sequence[str]) -> cmd.Maneuver | None:
        found = [maneuver for maneuver in self.maneuvers if maneuver.maneuver in names]
        return self.rng.choice(found) if found else None

    def has_strain_to_spare(self) -> bool:
        card = self.card
        if card.strain_threshold is None:
            return card.wounds * 4 < card.wound_threshold and self.view.kind != "debate"
        return card.strain * 3 < card.strain_threshold

    def turn(self, budget: Budget) -> Command | None:
        if budget.free_maneuvers and (gear := self.first(("mount",)) or self.speed_up()):
            return gear
        abilities = [command for command in self.commands if isinstance(command, cmd.Activate)]
        if abilities and self.has_strain_to_spare() and self.chance(0.3):
            return self.rng.choice(abilities)
        if budget.actions:
            return self.act(budget)
        if budget.more_actions and self.has_strain_to_spare() and self.in_reach() and self.chance(0.35):
            return cmd.BuyAction(self.own)
        if budget.free_maneuvers:
            return (None if self.in_reach() else self.first(_GETTING_READY)) or self.spare_maneuver()
        return None

    def act(self, budget: Budget) -> Command | None:
        check = self.best_check()
        unarmed = isinstance(check, cmd.Attack) and check.weapon == "Unarmed"
        if check is None or (unarmed and budget.free_maneuvers):
            ready = self.first(("reload",)) or self.draw() or (None if check else self.first(_GETTING_READY))
            if ready and ready.pay == "strain" and not self.has_strain_to_spare():
                return replace(ready, pay="action")
            if ready or check is None:
                return ready or (self.spare_maneuver() if budget.free_maneuvers else None)
        if budget.free_maneuvers and isinstance(check, cmd.Attack):
            setup = self.first(("stand",)) or (self.first(("aim",)) if self.chance(0.6) else None)
            if setup:
                return setup
        story = self.view.story_points
        points = story.players if self.card.sheet.control == "player" else story.gm
        if points and not self.card.hidden and "story_point" not in self.card.effects and self.chance(0.08):
            return cmd.SpendStoryPoint(self.own)
        return check

    def best_check(self) -> Command | None:
        offers = self.detail.checks
        if not offers:
            return None
        weights = [(offer.odds.success + 0.02) ** 3 * self.worth(self.commands[offer.choice]) for offer in offers]
        return self.commands[self.rng.choices(offers, weights)[0].choice]

    def worth(self, check: Command) -> float:
        if not isinstance(check, cmd.Attack):
            return 1
        target = self.view.combatants.get(check.target)
        finishing = 1 + 2 * target.wounds / target.wound_threshold if target else 0.7
        return finishing * (0.1 if check.weapon == "Unarmed" else 1)

    def nearest(self) -> int:
        bands = self.view.ranges.get(self.own, {})
        standing = [BANDS.index(band) for foe, band in bands.items() if not self.view.combatants[foe].out]
        return min(standing, default=0)

    def in_reach(self) -> bool:
        held = [w for w in self.card.sheet.weapons if w.name in self.card.held or not w.hands]
        loaded = [w for w in held if not (w.name in self.card.uses and self.card.uses[w.name].empty)]
        return self.nearest() <= max([BANDS.index(weapon.range) for weapon in loaded], default=0)

    def draw(self) -> cmd.Maneuver | None:
        """A weapon that reaches, or any at all for empty hands."""
        reach = {weapon.name: BANDS.index(weapon.range) for weapon in self.card.sheet.weapons}
        draws = [maneuver for maneuver in self.maneuvers if maneuver.maneuver == "draw"]
        return next((d for d in draws if reach[d.item] >= self.nearest() or not self.card.held), None)

    def speed_up(self) -> cmd.Maneuver | None:
        speed = next((card.sheet.speed for card in self.view.vehicles.values() if card.driver == self.own), 0)
        faster = [m for m in self.maneuvers if m.speed is not None and speed < m.speed <= speed + 2]
        return self.rng.choice(faster) if faster and (speed < 2 or self.chance(0.5)) else None

    def spare_maneuver(self) -> Command | None:
        side = self.card.sheet.side
        friends = [
            ally
            for ally, card in self.view.combatants.items()
            if card.sheet.side == side and ally != self.own and not (card.out or card.hidden)
            if f"assist:{self.own}" not in card.effects
        ]
        if friends and not self.card.hidden and self.chance(0.25):
            return cmd.Maneuver(self.own, "assist", target=self.rng.choice(friends))
        return self.any_of(_SPARE) if self.chance(0.7) else None
