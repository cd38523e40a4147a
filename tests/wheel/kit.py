"""A Fight! played with chosen dice. Unless a test says otherwise, every stat and skill is B4 and the weapon is a sword.

So each fighter has 4 actions, IMS 3/6/9, tolerances 3, 5, 7, 8, 9, 10 and Hesitation 6.
"""

from tests.kit import Game
from tiltyard.events.wheel import events as wheel_ev
from tiltyard.events.wheel import fight as ev

STATS = ("will", "perception", "agility", "speed", "power", "forte")
HIT, MISS = 4, 2
UNHURTABLE = {"tolerances": ["W50"] * 6}


def won(successes, dice=4):
    """Faces with so many successes, and no 1 or 6."""
    return [HIT] * successes + [MISS] * (dice - successes)


def sheet(who, side, **fields):
    stats = dict.fromkeys(STATS, "B4") | {stat: fields.pop(stat) for stat in STATS if stat in fields}
    skills = {"sword": "B4", "boxing": "B4"}
    usual = {"id": who, "name": who.title(), "side": side, "steel": "B6", "skills": skills, "weapons": ["Arming sword"]}
    return usual | {"stats": stats} | fields


def moves(words):
    """ "strike bren, avoid / wait / wait" as volleys. A further word may be `field=value`."""

    def move(text):
        action, *rest = text.split()
        pairs = [word.split("=") if "=" in word else ("target", word) for word in rest]
        return {"action": action} | dict(pairs)

    return [[move(text) for text in volley.split(",") if text.strip()] for volley in words.split("/")]


class Bout(Game):
    """Aldo against Bren, and any `others`. A fighter whose dice are not loaded throws `usual` faces."""

    def __init__(self, aldo=None, bren=None, others=(), options=None, seed=1, **fields):
        sheets = [sheet("aldo", "ford", **aldo or {}), sheet("bren", "road", **bren or {}), *others]
        self.usual = {}
        document = {"rules": "fight", "combatants": sheets, "options": options or {}, "start": False} | fields
        super().__init__(document, seed, loaded=True)

    def begin(self, **faces):
        self.load(**faces)
        if not self.table.scene.started:
            self.send("gm", {"type": "start"})
        return self

    def _throw(self, held):
        if not self.faces[held.combatant]:
            self.load(**{held.combatant: [self.usual.get(held.combatant, MISS)] * len(held.dice)})
        super()._throw(held)

    def __getattr__(self, who):
        try:
            return self.view().game.fighters[who]
        except KeyError:
            raise AttributeError(who) from None

    def asked(self):
        return [(ask.kind, ask.combatant) for ask in self.open_asks()]

    def prompt(self, kind, who):
        seat = next(ask.seat for ask in self.open_asks() if (ask.kind, ask.combatant) == (kind, who))
        return next(each for each in self.prompts(seat) if (each.kind, each.combatant) == (kind, who))

    def picks(self, kind, who):
        return [pick.id for pick in self.prompt(kind, who).detail.picks]

    def choose(self, kind, who, pick):
        ask = next(ask for ask in self.open_asks() if (ask.kind, ask.combatant) == (kind, who))
        return self.send(ask.seat, {"type": "choose", "combatant": who, "pick": str(pick)}, ask.id)

    def script(self, **scripts):
        self.begin()
        return [event for who, words in scripts.items() for event in self.do(who, "script", volleys=moves(words))]

    def open_with(self, **first):
        """Each fighter's first actions, one to a volley if `/` parts them. All else is `wait`."""
        self.begin()
        self.mark = self.table.seq
        for who in [who for kind, who in self.asked() if kind == "script"]:
            volleys = [*moves(first.get(who, "")), [], []][:3]
            spread = self.prompt("script", who).detail.spreads[0]
            filled = [
                each + [{"action": "wait"}] * (size - len(each)) for each, size in zip(volleys, spread, strict=True)
            ]
            self.do(who, "script", volleys=filled)
        return self

    def play(self, rolls=None, **first):
        """One exchange, with every choice left to its default."""
        self.begin().load(**rolls or {})
        return self.open_with(**first).finish()

    def finish(self):
        while self.open_asks() and self.asked()[0][0] != "script":
            self.play_default()
        assert not any(self.faces.values()), f"loaded dice were not thrown: {dict(self.faces)}"
        return self

    def since(self, kind, who=None):
        """The events of a kind since the latest scripts."""
        return [e for e in self.events(kind, getattr(self, "mark", 0)) if who is None or e.combatant == who]

    def only(self, kind, who=None):
        (event,) = self.since(kind, who)
        return event

    def outcome(self, who):
        return self.since(ev.ActionResolved, who)[0].outcome

    def acts(self, who):
        """What became of each action."""
        met = [event.acts[who] for event in self.since(ev.ActionsMet) if who in event.acts]
        return [act.instead or act.move.action for act in met]

    def advantage(self, one="aldo", other="bren"):
        return self.table.game.advantage(one, other)

    def set(self, who, **fields):
        self.begin().gm("adjust", combatant=who, **fields)
        return self


def check(bout, faces, ability="sword", obstacle=1, **fields):
    bout.begin(aldo=faces).gm("improvise", combatant="aldo", ability=ability, obstacle=obstacle, **fields)
    return bout.finish().events(wheel_ev.CheckResolved)[-1].outcome


def dealing(damage, **weapon):
    return {"weapons": [{"name": "Arming sword", "ims": [damage] * 3, **weapon}]}


def struck(damage, steel=(), **bren):
    """Bren takes one hit. With no dice loaded for it, her Steel fails by 6."""
    return Bout(dealing(damage), bren).begin(aldo=won(1), bren=steel).open_with(aldo="strike", bren="wait, feint")
