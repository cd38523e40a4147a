import pytest
from playwright.sync_api import expect

from tests.web.kit import LAPTOP, PHONE, example


def played_until(club, name, seed, words):
    """A player's link, and the first entry that has such a line after an earlier one."""
    seats = club.create(example(name), seed=seed)
    tokens = [token for seat, token in seats.items() if seat not in ("invitation", "spectator")]

    def found():
        entries = club.state(tokens[0])["entries"]
        return next((each for each in entries if any(words in text for _, text in each["story"][1:])), None)

    club.play(tokens, lambda view: found())
    return tokens[-1], found()


@pytest.mark.parametrize("size", [PHONE, LAPTOP], ids=["phone", "laptop"])
def test_a_tap_on_a_line_of_a_melee_opens_on_that_line(club, size):
    link, entry = played_until(club, "two-on-one", 5, " wound from ")
    text = next(text for _, text in entry["story"] if " wound from " in text)
    tab = club.open(link, size)
    if size is PHONE:
        tab.open_story()
    tab.tap(tab.page.locator(f".story .entry[data-seq='{entry['seq']}']").get_by_text(text).first)
    leading = tab.top.locator(".steps.leading")
    expect(leading.locator("> li > p")).to_have_text(text)
    expect(leading.locator(".scale [aria-current]")).to_contain_text(text.split()[3])
    expect(leading).to_be_in_viewport()
    expect(tab.top.get_by_text("The damage is").first).to_be_hidden()
    tab.look(f"why-tapped-{size['viewport']['width']}")
    tab.tap(tab.top.get_by_text(f"The rest of #{entry['seq']}"))
    tab.sees("The damage is")


def test_the_button_opens_on_the_main_result_with_its_dice_and_their_key(club):
    link, entry = played_until(club, "alley", 1, " wounds from Vex's ")
    tab = club.phone(link)
    tab.open_story()
    tab.tap(f"Why? Line {entry['seq']}")
    leading = tab.top.locator(".steps.leading")
    expect(leading.locator("> li > p")).to_contain_text("Vex attacks")
    check = next(event for event in entry["events"] if event["type"] == "CheckRolled")
    expect(leading.locator(".rolled > [role=img]")).to_have_count(len(check["pool"]))
    tab.look("why-attack-phone")
    tab.sees("SA is a success and an advantage")
    expect(tab.top.get_by_text("of the public seed").first).to_be_hidden()
    tab.tap(tab.top.get_by_text("Seeds, seals and dice"))
    tab.sees("of the public seed")
    tab.look("why-attack-end-phone")


def test_a_tap_on_a_line_in_the_replay_puts_that_line_first(club):
    link, entry = played_until(club, "alley", 1, " wounds from Vex's ")
    tab = club.laptop(link)
    tab.tap(f"Why? Line {entry['seq']}", "See the moment")
    expect(tab.page.locator(".moment .leading > li > p")).to_contain_text("Vex attacks")
    tab.tap(tab.page.locator(".replay .entry.current").get_by_text(" wounds from Vex's "))
    expect(tab.page.locator(".moment .leading > li > p")).to_contain_text(" wounds from Vex's ")
    tab.look("why-replay-laptop")
