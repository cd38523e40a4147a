import shutil

from playwright.sync_api import expect

from tests.sharing.kit import data_in
from tests.web.kit import example

NOTE = "The crane is about to fall."


def fought(club, name):
    seats = club.create(example(name), seed=3)
    club.command(seats["gm"], {"type": "note", "text": NOTE})
    players = [token for seat, token in seats.items() if seat not in ("spectator", "invitation")]
    club.play(players, until=lambda view: view["ending"])
    return seats


def answer(club, token, kind, **fields):
    return club.ask({"type": "join", "token": token, "recent": 0}, {"type": kind, **fields})["result"]


def test_a_recap_and_the_luck_table_are_read_copied_and_saved(club):
    seats = fought(club, "two-on-one")
    recap, luck = answer(club, seats["gm"], "recap")["markdown"], answer(club, seats["gm"], "luck")
    for size, tab in {"phone": club.phone(seats["ysolde"]), "laptop": club.laptop(seats["gm"])}.items():
        tab.page.evaluate("addEventListener('copy', ({ target }) => (window.copied = target.value))")
        tab.tap("Menu", "Share")
        tab.sees("Victory for")
        tab.look(f"share-recap-{size}")
        assert tab.download("Download").read_text() == recap
        tab.tap("Copy the recap")
        assert tab.page.evaluate("[navigator.clipboard, window.copied]") == [None, recap]

        tab.tap("Luck")
        for who, each in luck["combatants"].items():
            row = tab.page.locator(f".luck [data-combatant={who}]")
            expect(row).to_contain_text(f"{each['actual']} of {each['rolls']}{each['expected']:.1f}")
            dot, line = (row.locator(mark).bounding_box() for mark in ("i.actual", "i.expected"))
            is_to_the_right = dot["x"] + dot["width"] / 2 > line["x"] + line["width"] / 2
            assert is_to_the_right == (each["actual"] > each["expected"])
        tab.look(f"share-luck-{size}")
        tab.tap("Copy the table")
        assert tab.page.evaluate("window.copied") == luck["markdown"]


def test_the_campaign_s_luck_is_one_tap_from_this_fight_s(club):
    seats = fought(club, "two-on-one")
    rolls = answer(club, seats["gm"], "luck")["combatants"]
    pike = example("two-on-one")["combatants"][1]
    following = {"name": "Again", "rules": "fight", "start": False, "combatants": [pike]}
    club.command(seats["gm"], {"type": "adjust", "combatant": "ysolde", "wounds": [], "text": "Months pass."})
    club.ask({"type": "join", "token": seats["gm"], "recent": 0}, {"type": "next", "encounter": following})
    tab = club.phone(seats["ysolde"], color_scheme="dark")
    tab.tap("Menu", "Share", "Luck")
    tab.sees("There is nothing to count")
    tab.tap("The campaign")
    foes = tab.page.locator(".luck [data-combatant=gm]")
    expect(foes).to_contain_text(f"of {rolls['pike']['rolls'] + rolls['maul']['rolls']}")
    tab.look("share-campaign-phone")


def test_the_replay_file_works_offline_and_has_secrets_only_on_request(club, tmp_path):
    seats = fought(club, "alley")
    gm = club.phone(seats["gm"])
    gm.tap("Menu", "Share", "Replay file")
    gm.sees("It holds only what a spectator saw.")
    expect(gm.top.get_by_role("checkbox")).to_have_count(0)
    club.command(seats["gm"], {"type": "open"})
    expect(gm.top.get_by_role("checkbox")).not_to_be_checked()
    gm.look("share-replay-phone")
    page = shutil.copy(gm.download("Download the replay"), tmp_path / "replay.html")
    assert NOTE not in data_in(page.read_text())
    gm.top.get_by_role("checkbox").check()
    assert NOTE in data_in(gm.download("Download the replay").read_text())

    friend = club.laptop(page.as_uri(), offline=True)
    last = gm.seq
    for seq in range(1, last + 1):
        friend.fill("Moment", seq)
        expect(friend.page.locator(".replay")).to_have_attribute("data-seq", str(seq))
    friend.sees("The GM opens the encounter")
