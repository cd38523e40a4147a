"""A GM's page at a structured encounter, for showing field by field what each form does."""

from tests.narrative.structured.kit import crew
from tests.web.forms import Case, check_form
from tests.web.kit import LAPTOP

REASON = "As we agreed."
_PROBES = {
    "shot": {"type": "attack", "combatant": "vex", "target": "boss"},
    "climb": {"type": "check", "combatant": "vex", "skill": "athletics"},
}


def vex(**fields):
    """With the seed of a `Desk` and her Willpower, she wins initiative over foes of Willpower 1."""
    return crew("vex", willpower=6, **fields)


class Desk:
    def __init__(self, club, *sheets, size=LAPTOP, **setup):
        self.club = club
        self.seats = club.create({"rules": "structured", "combatants": sheets, **setup}, seed=1)
        self.gm = club.open(self.seats["gm"], size)
        self.gm.reach(1)

    def state(self):
        return self.club.state(self.seats["gm"])

    def rule(self, kind, **fields):
        """Past the page, which then shows it."""
        self.club.command(self.seats["gm"], {"type": kind, "text": "To set the test up.", **fields})
        self.gm.reach(self.state()["seq"])

    def declare(self, kind, **fields):
        """On Vex's turn."""
        (prompt,) = self.club.state(self.seats["vex"])["prompts"]
        self.club.command(self.seats["vex"], {"type": kind, "combatant": "vex", **fields}, prompt["id"])
        self.gm.reach(self.state()["seq"])

    def game(self):
        """The GM's view of the game, with each card's sheet beside its other fields, and each range once."""
        view = self.state()["view"]
        game = view["game"]
        cards = {who: card.pop("sheet") | card for who, card in game.pop("combatants").items()}
        vehicles = {id: card.pop("sheet") | card for id, card in game.pop("vehicles").items()}
        del game["ally_ranges"], game["sides_apart"]
        pairs = game.pop("ranges").items()
        ranges = {f"{one}-{other}": band for one, bands in pairs for other, band in bands.items() if one < other}
        return game | cards | {"vehicles": vehicles, "ranges": ranges, "names": view["names"], "round": view["round"]}

    def game_and_pools(self):
        """With what Vex would roll next to shoot the boss and to climb, and the symbols that the shot has for free."""
        join = {"type": "join", "token": self.seats["vex"], "recent": 0}
        (prompt,) = self.club.ask(join)["prompts"]
        dice = {
            name: self.club.ask(join, {"type": "weigh", "prompt": prompt["id"], "command": command})["result"]
            for name, command in _PROBES.items()
        }
        free = {of: amount for amount, of, _ in dice["shot"]["sources"] if of in ("success", "advantage")}
        return self.game() | {name: each["pool"] for name, each in dice.items()} | free

    def latest(self, kind):
        """Of the events that count, the last of this type."""
        state = self.state()
        undone = {seq for after, by, *_ in state["view"]["undone"] for seq in range(after + 1, by)}
        events = [event for entry in state["entries"] if entry["seq"] not in undone for event in entry["events"]]
        return next((event for event in reversed(events) if event["type"] == kind), {})

    def check(self, taps, verb, cases, read=None, with_reason=True, **options):
        """Each case starts from the table as it stands now. The first is also tried with a reason."""
        base, read = self.state()["seq"], read or self.game
        first = cases[0]
        given = {**first.given, first.label: first.value}
        reasoned = Case("Reason", REASON, {**first.changes, "reason": True}, given)
        check_form(
            self.gm,
            [*cases, reasoned] if with_reason else cases,
            start=lambda: self._open(taps, verb),
            submit=lambda: self.gm.finish(verb),
            read=lambda: read() | {"reason": self._has_reason()},
            reset=lambda: self.rule("rewind", to=base),
            **options,
        )

    def _open(self, taps, verb):
        self.gm.tap(*taps)
        self.gm.button(verb).last.wait_for()

    def _has_reason(self):
        said = [event for entry in self.state()["entries"] for event in entry["events"] if event["type"] == "Said"]
        return bool(said) and said[-1].get("text") == REASON
