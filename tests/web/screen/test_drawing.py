"""The page draws what the server sends, changes nothing by drawing, and sends only what was changed."""

from playwright.sync_api import expect

from tests.duelling import BLOCK_FIRST, STRIKE_FIRST, script
from tests.web.kit import example


def stored_drafts(tab):
    return tab.page.evaluate("Object.keys(localStorage).filter((key) => key.startsWith('tiltyard:drafts:'))")


def test_why_draws_the_dice_and_names_each_rule(club):
    seats = club.create(example("duel"), seed=1)
    for who, words in (("aldo", STRIKE_FIRST), ("bren", BLOCK_FIRST)):
        club.command(seats[who], script(who, words), club.state(seats[who])["prompts"][0]["id"])
    entries = club.state(seats["aldo"])["entries"]
    seq, thrown = next((e["seq"], event) for e in entries for event in e["events"] if event["type"] == "DiceRolled")
    aldo = club.laptop(seats["aldo"])
    aldo.tap(f"Why? Line {seq}")
    aldo.tap(aldo.top.get_by_text("Seeds, seals and dice"))
    aldo.sees("Dice for Aldo (dice 0 to 3 of the public seed):")
    drawn = aldo.top.locator(".fold").last.locator(".rolled").first.locator("> [role=img]").all()
    assert [die.get_attribute("aria-label") for die in drawn] == [f"d6 {face[1]}" for face in thrown["faces"]]
    aldo.sees("versus, ", aldo.top.locator(".reasons"))
    aldo.look("why-fight-laptop")


def test_a_draft_is_stored_once_it_is_changed_and_not_for_being_drawn(club):
    aldo = club.laptop(club.create(example("duel"), seed=1)["aldo"])
    aldo.sees("Your move")
    assert stored_drafts(aldo) == []
    aldo.fill("Say something", "Hm")
    assert len(stored_drafts(aldo)) == 1


def test_the_pace_form_leaves_alone_what_was_changed_elsewhere(club):
    token = club.create(example("duel"), seed=1)["gm"]
    gm = club.laptop(token)
    gm.tap("Menu", "Pace and dice")
    club.command(token, {"type": "set_pace", "slow": True})
    expect(gm.page.locator(".banner")).to_contain_text("by post")
    gm.top.get_by_role("checkbox", name="Players may throw real dice").check()
    gm.finish("Save")
    view = club.state(token)["view"]
    assert (view["slow"], view["typed_dice"]) == (True, True)
