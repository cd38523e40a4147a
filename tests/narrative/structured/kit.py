"""A structured encounter with real dice, so that a test says what they show.

Unless a test says otherwise everyone has Agility 3 and 2 in all else, soak 2, thresholds of 12, and a pistol with
which they roll `ygg`. The sides start at medium range, and players act first.
"""

from collections import deque

from tests.kit import Game
from tiltyard.events.narrative.checks import CheckRolled

PUBLISHED = {"preset": "published"}
PISTOL = {"name": "Pistol", "skill": "ranged_light", "damage": 6, "critical": 3, "range": "medium"}
RIFLE = {"name": "Rifle", "skill": "ranged_heavy", "damage": 8, "critical": 3, "range": "extreme"}
KNIFE = {"name": "Knife", "skill": "melee", "damage": "+1", "critical": 3, "range": "engaged"}
CHARACTERISTICS = {"brawn": 2, "agility": 3, "intellect": 2, "cunning": 2, "willpower": 2, "presence": 2}


def crew(id, **fields):
    characteristics = {name: fields.pop(name, usual) for name, usual in CHARACTERISTICS.items()}
    usual = {"name": id.capitalize(), "side": "crew", "skills": {"ranged_light": 1}, "weapons": [PISTOL]}
    return {"id": id, "characteristics": characteristics, **usual, **fields}


def gang(id, **fields):
    return crew(id, **{"side": "gang", "control": "gm", "tier": "nemesis", **fields})


def minions(id, count, threshold, **fields):
    return gang(id, **{"tier": "minion", "count": count, "wound_threshold": threshold, "skills": {}, **fields})


def car(id, *aboard, **fields):
    usual = {"silhouette": 2, "top_speed": 5, "speed": 2, "hull_threshold": 4, "strain_threshold": 4}
    return {"id": id, "name": id.capitalize(), "aboard": aboard, **usual, **fields}


def armed(*qualities, **fields):
    """Vex, with a pistol of these qualities."""
    return crew("vex", weapons=[{**PISTOL, "qualities": qualities}], **fields)


class Scene(Game):
    """A `roll` is the faces that are not blank, as "SS A T", or the number on a d100 or d10. A list is several."""

    def __init__(self, *sheets, roll=(), **setup):
        self.throws = deque()
        sheets = sheets or (crew("vex"), gang("boss"))
        super().__init__({"rules": "structured", "start": False, "combatants": sheets, **setup}, loaded=True)
        self.rolling(roll, self.send, "gm", {"type": "start"})

    def rolling(self, roll, send, *args, **fields):
        self.throws = deque(roll if isinstance(roll, list | tuple) else [roll])
        events = send(*args, **fields)
        assert not self.throws, f"never rolled: {self.throws}"
        return events

    def do(self, combatant, kind, roll=(), **fields):
        return self.rolling(roll, super().do, combatant, kind, **fields)

    def gm(self, kind, roll=(), **fields):
        return self.rolling(roll, super().gm, kind, **fields)

    def change_kind(self, kind, **fields):
        return self.send("gm", {"type": "change_kind", "kind": kind, **fields})

    def maneuver(self, combatant, maneuver, pay="free", **fields):
        return self.do(combatant, "maneuver", maneuver=maneuver, pay=pay, **fields)

    def attack(self, combatant="vex", target="boss", roll="", **fields):
        return self._check(self.do(combatant, "attack", roll, target=target, **fields))

    def check(self, combatant="vex", skill="athletics", roll="", **fields):
        return self._check(self.do(combatant, "check", roll, skill=skill, **fields))

    def argue(self, combatant="vex", target="boss", skill="charm", roll="", **fields):
        return self._check(self.do(combatant, "argue", roll, target=target, skill=skill, **fields))

    def spend(self, option, **fields):
        return self.do(self.shown.spending.combatant, "spend", option=option, **fields)

    def threat(self, option, **fields):
        spending = {"type": "spend_threat", "combatant": self.shown.spending.combatant, "option": option}
        return self.send("gm", spending | fields)

    def adjust(self, combatant, **values):
        for value, to in values.items():
            self.gm("adjust", combatant=combatant, value=value, to=to)

    def injure(self, combatant, total, roll=()):
        """The critical with this total on the table."""
        command = {"type": "inflict_critical", "combatant": combatant, "roll": total, "text": "Because."}
        return self.rolling(roll, self.send, "gm", command)

    def leave_the_rest(self):
        while spending := self.shown.spending:
            (self.spend if spending.advantage or spending.triumph else self.threat)("done")

    def end_turn(self, roll=()):
        self.leave_the_rest()
        return self.do(self.acting, "end_turn", roll)

    def turn(self, combatant):
        """Everyone passes until the combatant's next turn begins."""
        if self.acting:
            self.end_turn()
        while self.acting != combatant:
            if self.acting:
                self.end_turn()
            else:
                self.do(combatant if combatant in self.claimants else self.claimants[0], "claim")
        return self

    def refused(self, send, *args, **fields):
        return self.refusal(send, *args, **fields).code

    def card(self, combatant):
        return self.view("gm").game.combatants[combatant]

    def effects(self, combatant):
        return [effect.name for effect in self.card(combatant).effects.values()]

    def band(self, one="vex", other="boss"):
        return self.shown.ranges[one][other]

    def menu(self, kind="spend"):
        """What each line that is on offer costs."""
        ask = next(ask for ask in self.open_asks() if ask.kind == kind)
        prompt = next(prompt for prompt in self.prompts(ask.seat) if prompt.id == ask.id)
        return {c.command.option: price.cost for c, price in zip(prompt.choices, prompt.detail.prices, strict=False)}

    @property
    def shown(self):
        return self.view().game

    @property
    def acting(self):
        return self.shown.turn and self.shown.turn.combatant

    @property
    def claimants(self):
        return [ask.combatant for ask in self.open_asks() if ask.kind == "claim"]

    @property
    def winner(self):
        return self.view().ending.winner

    def _check(self, events):
        return next(event for event in events if type(event) is CheckRolled)

    def _throw(self, held):
        throw = self.throws.popleft() if self.throws else ""
        if held.dice[0] in ("d10", "d100"):
            # 21 to 25 is the mildest of criticals.
            faces = [throw or 21]
        else:
            faces = [0] * len(held.dice)
            for face in sorted(throw.split(), key=len, reverse=True):
                fits = [n for n, die in enumerate(held.dice) if not faces[n] and face in self.rules.dice[die]]
                assert fits, f"no die of {held.dice} is left to show {face}"
                faces[fits[0]] = self.rules.dice[held.dice[fits[0]]].index(face) + 1
        ask = self.open_asks()[0]
        command = {"type": "roll", "faces": [face or 1 for face in faces]}
        self._play(ask.seat, command, ask.id)
