"""Finding and doing things on a Fight!'s page."""

from contextlib import contextmanager

from tests.web.kit import example

MOVES = ("action", "target", "stance", "weapon", "bonus", "what")


def fighter(tab, name):
    return tab.page.get_by_role("article", name=name, exact=True)


def row(gm, name):
    return gm.top.get_by_role("group", name=f"Script of {name}")


def slots(tab, within=None):
    """The draft's actions, by volley."""
    volleys = (within or tab.prompt("script")).locator(".volley, .cells").all()
    return [volley.locator(".slot b").all_inner_texts() for volley in volleys]


def act(tab, *actions):
    tab.tap(*actions, within=tab.page.locator(".palette"))


def lock(tab, *actions):
    act(tab, *actions)
    tab.tap("Lock the script")
    tab.sees("Locked in")


@contextmanager
def rule(gm, label):
    """Opens a ruling's form in two taps, and sends it once it is filled in."""
    gm.tap("Rulings", label)
    yield
    gm.finish(label)


def sealed(club, token, who):
    """The locked script, as the referee holds it."""
    volleys = club.state(token)["view"]["you"]["secrets"][who]["volleys"].values()
    return [[" ".join(move[key] for key in MOVES if move.get(key)) for move in volley] for volley in volleys]


def answer(club, token, **command):
    """The seat's first prompt, past the page."""
    prompt = club.state(token)["prompts"][0]
    club.command(token, prompt["default"] | command, prompt["id"])


def script(club, token, text):
    answer(club, token, volleys=[[{"action": each} for each in volley.split()] for volley in text.split("/")])


def duel(**aldo):
    encounter = example("duel")
    encounter["combatants"][0] |= aldo
    return encounter
