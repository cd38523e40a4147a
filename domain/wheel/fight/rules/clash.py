"""One slot: each action finds its cell of the matrix, each fighter rolls once, and each reads their own row."""

from collections.abc import Sequence
from functools import partial
from math import ceil

from msgspec import Struct
from msgspec.structs import replace

from tiltyard.domain.engine.api import Pick, Reason, title
from tiltyard.domain.wheel import rolling
from tiltyard.domain.wheel.choices import OpenStep
from tiltyard.domain.wheel.dice import pools, readings
from tiltyard.domain.wheel.dice.readings import EACH_EXTRA, Reading
from tiltyard.domain.wheel.dice.throws import label_of, roll_key
from tiltyard.domain.wheel.fight.rules import effects, matrix, position
from tiltyard.domain.wheel.fight.rules.actions import DEFENCES, STANCE_COUNTS_AS, name_of
from tiltyard.domain.wheel.fight.rules.cells import Cell, cell_at
from tiltyard.domain.wheel.fight.state import Fight, P
from tiltyard.events.wheel import fight as ev
from tiltyard.events.wheel.moves import Move
from tiltyard.events.wheel.rolls import Pool

_STRIKES = ("strike", "great_strike")
_GRAPPLES = ("push", "lock", "charge", "throw")
_ABILITIES = {"avoid": "speed", "disengage": "speed", "charge": "power", "throw": "boxing"}


class _Line(Struct):
    """An action against one other fighter, before any dice."""

    event: ev.ActionResolved
    reading: Reading | None = None


def resolve(play: P) -> None:
    slot = _Slot(play)
    slot.split_pools()
    lines = slot.lines()
    slot.step.wait()
    tests = [line.reading for line in lines if line.reading]
    subject, persona = partial(slot.subject, tests), slot.scripted_persona()
    outcomes = iter(rolling.test(slot.step, slot.pools, tests, slot.helpers, subject, persona) if tests else ())
    resolved = [replace(line.event, outcome=next(outcomes)) if line.reading else line.event for line in lines]
    # Parting comes last, since it undoes a Lock or an advantage from the same slot.
    resolved.sort(key=lambda event: event.row == "disengage")
    play.emit(*[replace(each, follows=True) if effects.has_effect(play.game, each) else each for each in resolved])
    play.emit(ev.SlotResolved())
    tested: dict[str, list[str]] = {}
    for pool in slot.pools.values():
        tested.setdefault(pool.combatant, []).append(pool.ability)
    for who, act in slot.acts.items():
        finished = bool(act.instead) or act.move.part == act.move.cost
        pools.use_up_modifiers(play, who, tested.pop(who, ()), acted=finished)
        effects.at_once(play, who, act)
    # These had no action in the slot, and rolled only to resist one.
    for who, abilities in tested.items():
        pools.use_up_modifiers(play, who, abilities)


def _counts_as(move: Move) -> str:
    return STANCE_COUNTS_AS[move.stance] if move.stance else move.action


class _Slot:
    def __init__(self, play: P) -> None:
        self.step = OpenStep(play, "slot")
        self.fight = fight = play.game
        self.acts = {who: act for who, act in fight.acts.items() if fight.takes_part(who)}
        self.moves = {
            who: act.move
            for who, act in self.acts.items()
            if not act.instead
            and act.move.part == act.move.cost
            and (not act.move.target or fight.takes_part(act.move.target))
        }
        """Those that resolve now."""
        self.halves: dict[str, Pool] = {}
        """Both parts of each split pool, by key."""
        self.pools: dict[str, Pool] = {}
        """Those that will be rolled."""

    def column(self, foe: str, who: str) -> str:
        """What the foe's action counts as toward `who`."""
        act = self.acts.get(foe)
        if act is None:
            return "nothing"
        if act.instead:
            if act.instead == "hesitation" and self.fight.fighters[foe].reaction == "run":
                return "running"
            return "hesitating" if act.instead in ("hesitation", "flinch") else "nothing"
        move = act.move
        if move.target not in ("", who) and move.action != "command":
            return "nothing"
        if move.part < move.cost:
            return "physical_action"
        if move.action == "block_and_strike":
            defence = self.halves.get(roll_key(foe, "block"))
            return "block" if defence is None or defence.size else "strike"
        action = _counts_as(move)
        lacks_its_target = action in matrix.ROWS and action != "avoid" and not move.target
        return "nothing" if lacks_its_target else matrix.COUNTS_AS.get(action, action)

    def cell(self, who: str, row: str, foe: str) -> Cell:
        return cell_at(self.fight.options, row, self.column(foe, who))

    # Pools

    def pool(self, who: str, row: str) -> Pool:
        """For the row that the fighter's action counts as."""
        fight, move = self.fight, self.moves[who]
        ability = move.ability or _ABILITIES.get(row) or fight.weapon(who).skill
        dice, penalties = _stance_and_gear(fight, who, row, move)
        if move.target and row not in DEFENCES:
            penalties.append(position.disadvantage(fight, who, move.target))
        pool = pools.pool_of(fight, who, ability, dice, penalties, acting=True)
        return replace(pool, kind="plain") if row == "avoid" else pool

    def action_roll(self, who: str, row: str) -> str:
        """Adds the action's pool to those that will be rolled, and returns its key."""
        key = roll_key(who, row)
        if key not in self.pools:
            self.pools[key] = self.halves.get(key) or self.pool(who, row)
        return key

    def opposing_roll(self, foe: str, who: str, ability: str) -> str:
        """The key of the foe's side of a versus test: its action's one roll, or else a roll of the ability named."""
        if (column := self.column(foe, who)) in matrix.ROWS:
            return self.action_roll(foe, column)
        return self.ability_roll(foe, ability)

    def ability_roll(self, who: str, ability: str) -> str:
        key = roll_key(who, ability)
        if key not in self.pools:
            self.pools[key] = pools.pool_of(self.fight, who, ability)
        return key

    def split_pools(self) -> None:
        """Block and Strike first, since its split decides what a Counterstrike meets."""
        for action in ("block_and_strike", "counterstrike"):
            halves: dict[str, Pool] = {}
            for who, move in self.moves.items():
                if move.action != action:
                    continue
                meets_nothing = action == "counterstrike" and self.cell(who, action, move.target).kind == "none"
                if not meets_nothing:
                    halves |= self._split(who, move)
            self.halves |= halves
            self.step.wait()

    def _split(self, who: str, move: Move) -> dict[str, Pool]:
        fight, counter = self.fight, move.action == "counterstrike"
        row = "counterstrike" if counter else "block"
        defence = self.pool(who, row)
        attack = defence if counter else self.pool(who, "strike")
        shared = defence.size if counter else pools.pool_of(fight, who, defence.ability, acting=True).size
        ways = {
            str(dice): {
                roll_key(who, row): pools.with_dice(defence, Reason("split", dice - shared)),
                roll_key(who, "strike"): pools.with_dice(attack, Reason("split", -dice)),
            }
            for dice in range(shared + 1)
        }
        picks = [self._split_pick(name, way, who, row) for name, way in ways.items()]
        text = f"Split {fight.name(who)}'s {shared} dice for {name_of(move.action)} against {fight.name(move.target)}."
        return ways[self.step.choose_for_pool(defence, "split", who, text, picks, str((shared + 1) // 2))]

    def _split_pick(self, name: str, way: dict[str, Pool], who: str, row: str) -> Pick:
        """With the odds that the defence holds, where the attack that it meets is known already."""
        (key, defence), (_, attack) = way.items()
        label, odds = f"{defence.size}D to defend, {attack.size}D to strike", None
        foe = self.moves[who].target
        column = self.column(foe, who)
        cell, plain_attack = self.cell(who, row, foe), column in matrix.ROWS and column not in DEFENCES
        if cell.kind == "versus" and plain_attack and self.moves[foe].action != "block_and_strike":
            reading = replace(self._versus(who, row, foe, cell, key), against="foe")
            odds = readings.chance(self.fight.options, reading, {key: defence, "foe": self.pool(foe, column)})
        return Pick(name, label, odds)

    def subject(self, tests: Sequence[Reading], key: str) -> str:
        """A versus test names the other roll, so only an unopposed action names its target here."""
        who = self.pools[key].combatant
        target = self.moves[who].target if who in self.moves else ""
        is_opposed = any(each.against and key in (each.key, each.against) for each in tests)
        return f"{label_of(key)} on {self.fight.name(target)}" if target and not is_opposed else label_of(key)

    def scripted_persona(self) -> dict[str, int]:
        """By the key of the action's own roll. Of a split pool, that is the larger half, or else the defence."""
        found = {}
        for who, move in self.moves.items():
            if move.persona:
                halves = [key for key, pool in self.halves.items() if pool.combatant == who and key in self.pools]
                larger = max(halves, key=lambda key: self.pools[key].size, default=roll_key(who, _counts_as(move)))
                found[larger] = move.persona
        return found

    def helpers(self, key: str) -> list[str]:
        """Allies who face the same foe, and are not hesitating."""
        fight, who = self.fight, self.pools[key].combatant
        move = self.moves.get(who)
        foes = {move.target} if move and move.target else set(fight.engaged(who))
        steady = [ally for ally in fight.allies(who) if self.column(ally, who) not in ("hesitating", "running")]
        return [ally for ally in steady if foes.intersection(fight.engaged(ally))]

    # Tests

    def lines(self) -> list[_Line]:
        return [line for who, move in self.moves.items() for line in self._lines_of(who, move)]

    def _lines_of(self, who: str, move: Move) -> list[_Line]:
        row, target = _counts_as(move), move.target
        if row == "avoid":
            return self._avoid(who)
        if row == "disengage":
            return [self._disengage(who, foe) for foe in self.fight.engaged(who) if self.fight.takes_part(foe)]
        if row in ("assess", "command", "intimidate"):
            return [self._standard(who, move)]
        if move.action == "physical_action":
            return [_Line(ev.ActionResolved(who, row, row, rule=row))]
        if roll_key(who, "strike") in self.halves:
            rows = ("counterstrike" if row == "counterstrike" else "block", "strike")
            return [
                self._meeting(who, half, target)
                for half in rows
                if self.halves[roll_key(who, half)].size or half == row
            ]
        return [self._meeting(who, row, target)] if row in matrix.ROWS and target else []

    def _meeting(self, who: str, row: str, foe: str) -> _Line:
        fight, column = self.fight, self.column(foe, who)
        cell = cell_at(fight.options, row, column)
        event = ev.ActionResolved(who, self.moves[who].action, row, foe, column, cell.text, cell.rule)
        if cell.kind == "none":
            return _Line(event)
        key, ability = self.action_roll(who, row), self._ability(foe, cell)
        if cell.kind == "versus":
            reading = replace(self._versus(who, row, foe, cell, key), against=self.opposing_roll(foe, who, ability))
        else:
            reading = Reading(key, reasons=(self._obstacle(foe, ability, cell),))
        return _Line(event, replace(reading, worth=effects.worth(fight, who, row, foe)))

    def _ability(self, foe: str, cell: Cell) -> str:
        return self.fight.weapon(foe).skill if cell.ability == "weapon skill" else cell.ability

    def _obstacle(self, foe: str, ability: str, cell: Cell) -> Reason:
        if cell.kind == "fixed":
            return Reason("cell_ob", cell.ob)
        exponent = pools.exponent_now(self.fight, foe, ability)
        ob = ceil(exponent / self.fight.options.cell_divisor) if cell.kind == "half" else exponent
        return Reason(f"cell_{cell.kind}", max(ob, 1), note=f"{self.fight.name(foe)}'s {title(ability)} {exponent}")

    def _versus(self, who: str, row: str, foe: str, cell: Cell, key: str) -> Reading:
        defends = row in DEFENCES
        reading = Reading(key, needs=0 if defends else 1, slack=int(row in _GRAPPLES))
        if not cell.steep or not (defends or row == "disarm"):
            return reading
        armed = who if defends else foe
        skill = self.fight.weapon(armed).skill
        margin = max(pools.exponent_now(self.fight, armed, skill), 1)
        why = Reason("cell_steep", margin, note=f"{self.fight.name(armed)}'s {title(skill)}")
        return replace(reading, needs=1 - margin if defends else margin, reasons=(why,))

    def _avoid(self, who: str) -> list[_Line]:
        fight = self.fight
        aimed = [foe for foe, move in self.moves.items() if move.target == who and move.action != "command"]
        # With no attacker, the story still needs one foe to say that it met nothing from.
        foes = aimed or [each for each in fight.engaged(who) if fight.takes_part(each)][:1]
        lines = {foe: self._meeting(who, "avoid", foe) for foe in foes}
        for holder in fight.fighters[who].locks:
            if holder not in lines or lines[holder].reading is None:
                reading = Reading(
                    self.action_roll(who, "avoid"), reasons=(Reason("escape_unopposed", 1),), worth=EACH_EXTRA
                )
                lines[holder] = _Line(
                    ev.ActionResolved(who, "avoid", "avoid", holder, rule="escape_unopposed"), reading
                )
        return list(lines.values())

    def _disengage(self, who: str, foe: str) -> _Line:
        theirs = self.moves[foe].action if foe in self.moves else ""
        against = self.action_roll(foe, theirs) if theirs in ("avoid", "disengage") else self.ability_roll(foe, "speed")
        reading = Reading(self.action_roll(who, "disengage"), against, needs=int(theirs != "disengage"))
        return _Line(ev.ActionResolved(who, "disengage", "disengage", foe, rule="disengage"), reading)

    def _standard(self, who: str, move: Move) -> _Line:
        """An action that the matrix has no row for."""
        fight, options, action = self.fight, self.fight.options, move.action
        dice, penalties = [], []
        if action == "assess":
            ability, obstacle = "perception", Reason("assess_ob", self._assess_ob(who, move))
            dice.append(Reason("assess", options.assess_dice * (move.cost - 1)))
        elif action == "command":
            ability, obstacle = "command", Reason("command", options.command_ob)
        else:
            will = pools.exponent_now(fight, move.target, "will")
            ability, obstacle = "intimidation", Reason("intimidate", will, note=f"{fight.name(move.target)}'s Will")
            penalties.append(position.disadvantage(fight, who, move.target))
        key = roll_key(who, action)
        self.pools[key] = pools.pool_of(fight, who, ability, dice, penalties, acting=True)
        reading = Reading(key, reasons=(obstacle,), worth=effects.worth(fight, who, action, move.target))
        return _Line(ev.ActionResolved(who, action, action, move.target, rule=action), reading)

    def _assess_ob(self, who: str, move: Move) -> int:
        usual = self.fight.options.assess_ob
        picks = [Pick(str(ob), f"Ob {ob}") for ob in sorted({*range(1, 11), usual})]
        text = f"Set the obstacle for {self.fight.name(who)}'s Assess{f': {move.what}' if move.what else '.'}"
        return int(self.step.choose(who, "obstacle", who, text, picks, str(usual), gm=True))


def _stance_and_gear(fight: Fight, who: str, row: str, move: Move) -> tuple[list[Reason], list[Reason]]:
    """The dice and the penalties that stance and gear give to this row of the matrix."""
    options, stance, shield = fight.options, fight.fighters[who].stance, fight.profiles[who].shield
    dice, penalties = [], []
    if stance != "neutral":
        helped, hindered = (DEFENCES, _STRIKES) if stance == "defensive" else (_STRIKES, DEFENCES)
        dice.append(Reason(stance, options.stance_dice if row in helped else 0))
        penalties.append(Reason(stance, options.stance_ob if row in hindered else 0))
    if row == "block" and shield:
        dice.append(Reason("shield", shield))
        if move.action == "block_and_strike":
            weapon = fight.weapon(move.target)
            dice.append(Reason("shield_va", -min(weapon.va, shield), note=weapon.name))
    elif row == "beat" and fight.weapon(who).hands == 2 and not shield:
        dice.append(Reason("two_handed", options.two_handed_dice))
    elif row == "charge":
        dice += [Reason("charge", options.charge_dice), position.stride_dice(fight, who, move.target)]
    return dice, penalties
