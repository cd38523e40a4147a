"""Finding and doing things on a Fight!'s page."""

from contextlib import contextmanager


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
