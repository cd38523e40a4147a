import re

import pytest
from playwright.sync_api import expect

from tests.chronicle.kit import bandit
from tests.web.kit import example

REASON = "A fallen brazier gives <b>no</b> cover."


@pytest.fixture
def campaign(club):
    """A duel with a wound, a verdict and an undone ruling. Aldo then heals, and the party is ambushed."""
    seats = club.create(example("duel"), seed=1)
    gm, aldo = seats["gm"], seats["aldo"]

    def rule(kind, text, **fields):
        return club.command(gm, {"type": kind, "text": text, **fields})["seq"]

    club.play([gm, aldo, seats["bren"]], lambda view: view["round"] > 1 or view["ending"])
    slip = rule("adjust", "He slips on the brazier's coals.", combatant="bren", artha={"fate": 9})
    rule("rewind", "No, he does not.", to=slip - 1)
    challenge = club.command(aldo, {"type": "challenge", "commit": 4, "text": "I was behind the brazier."})["seq"]
    verdict = rule("verdict", REASON, challenge=challenge, verdict="upheld")
    rule("adjust", "A cut.", combatant="aldo", wounds=["midi"])
    rule("note", "The brazier is cursed.")
    party = club.ask({"type": "join", "token": gm}, {"type": "party"})["result"]["combatants"]
    party[0]["wounds"], party[1]["wounds"] = ["light"], []
    ambush = bandit() | {"combatants": [*party, *bandit()["combatants"]]}
    club.ask({"type": "join", "token": gm}, {"type": "next", "encounter": ambush, "party": False})
    return seats, verdict


def rows(tab):
    return tab.page.locator(".chronicle li")


def test_a_player_finds_an_old_ruling_by_a_word_opens_its_moment_and_comes_back(club, campaign):
    seats, verdict = campaign
    aldo = club.phone(seats["aldo"])
    aldo.tap("Menu", "Chronicle")
    expect(rows(aldo)).to_have_text([re.compile("2Ambush.*You are here"), re.compile("1Duel at the ford")])
    aldo.look("chronicle-encounters-phone")
    aldo.fill("Search", "BRÁZIER")
    expect(rows(aldo)).to_contain_text([REASON, "I was behind the brazier.", "coals.Undone"])
    expect(rows(aldo)).to_have_count(3)
    aldo.look("chronicle-lines-phone")
    aldo.tap("Rulings")
    expect(rows(aldo)).to_have_count(2)
    aldo.look("chronicle-rulings-phone")
    aldo.tap(re.compile("fallen brazier gives"))
    expect(aldo.page.locator(".replay")).to_have_attribute("data-seq", str(verdict))
    aldo.sees("Duel at the ford")
    aldo.look("chronicle-moment-phone")
    aldo.tap("Back to the chronicle")
    expect(aldo.field("Search")).to_have_value("BRÁZIER")
    expect(rows(aldo)).to_have_count(2)
    aldo.tap(re.compile("fallen brazier gives"))
    aldo.page.locator(".replay").wait_for()
    aldo.tap("Back to the table")
    expect(aldo.page.locator(".table:not(.replay, .chronicle) h1")).to_have_text("Ambush")
    assert "cursed" not in "".join(aldo.frames)


def test_one_tap_opens_an_encounter_and_a_history_spans_them(club, campaign):
    seats, _ = campaign
    aldo = club.phone(seats["aldo"])
    aldo.tap("Menu", "Chronicle", "History")
    aldo.sees("Changed since Duel at the ford")
    expect(rows(aldo).first).to_contain_text("Wounds: from midi to light")
    expect(rows(aldo).nth(1)).to_contain_text("The GM changes Aldo: wounds from")
    expect(rows(aldo).last).to_contain_text("Came with")
    aldo.look("chronicle-history-phone")
    aldo.page.reload()
    aldo.sees("Changed since Duel at the ford")
    aldo.tap("Encounters", re.compile("Duel at the ford"))
    expect(aldo.page.locator(".table:not(.chronicle) h1")).to_have_text("Duel at the ford")
    aldo.page.go_back()
    expect(rows(aldo)).to_have_count(2)


def test_lines_come_in_pages_and_erased_words_leave_the_open_page(club, campaign):
    seats, _ = campaign
    said = [club.command(seats["aldo"], {"type": "say", "text": f"Toast {n}"})["seq"] for n in range(35)]
    gm = club.laptop(seats["gm"])
    gm.tap("Menu", "Chronicle", "Lines")
    gm.choose("Character", "Aldo")
    gm.choose("Kind", "Talk")
    expect(rows(gm)).to_have_count(30)
    gm.tap("Older")
    expect(rows(gm)).to_have_count(35)
    expect(gm.button("Older")).to_have_count(0)
    club.command(seats["aldo"], {"type": "erase", "commit": said[-1]})
    expect(rows(gm).first).to_contain_text("Aldo: [erased]")
    gm.choose("Kind", "Wounds")
    gm.sees("The GM changes Aldo")
    gm.choose("Kind", "Any kind")
    gm.choose("Character", "Anyone")
    gm.fill("Search", "strike")
    gm.page.locator("mark").first.wait_for()
    gm.look("chronicle-lines-laptop")
    gm.fill("Search", "dragon")
    gm.sees("Nothing is found.")


@pytest.mark.parametrize("device", ["laptop", "phone"])
def test_the_verdict_form_offers_precedent_and_needs_no_tap_for_it(club, campaign, device):
    seats, _ = campaign
    gm = getattr(club, device)(seats["gm"])
    for taken, reason in (([], "It stands as played."), ([re.compile("fallen brazier gives")], REASON)):
        club.command(seats["aldo"], {"type": "challenge", "commit": 1, "text": "There is a brazier here too."})
        gm.tap("Uphold the result")
        gm.sees("I was behind the brazier.", gm.field("Precedent"))
        gm.tap(*taken)
        gm.look(f"precedent-{device}")
        gm.finish("Uphold the result")
        gm.reads(f"GM: {reason}")


def test_precedent_is_offered_with_a_correction_and_a_rewind_stays_at_the_moment_s_table(club):
    seats = club.create(example("alley"), seed=1)
    club.play([seats["gm"]], lambda view: any(owed["seat"] == "vex" for owed in view["waiting"].values()))
    [prompt] = club.state(seats["vex"])["prompts"]
    shot = club.command(seats["vex"], prompt["choices"][0]["command"], prompt["id"])["seq"]
    challenge = {"type": "challenge", "commit": shot, "text": "You forgot my cover."}
    first = club.command(seats["vex"], challenge)["seq"]
    club.command(
        seats["gm"], {"type": "verdict", "challenge": first, "verdict": "upheld", "text": "Bins are no cover."}
    )
    club.command(seats["vex"], challenge)
    gm = club.laptop(seats["gm"])
    gm.tap("Correct", re.compile("Bins are no cover"))
    expect(gm.field("Reason")).to_have_value("Bins are no cover.")
    gm.look("precedent-correction-laptop")
    gm.close_sheets()
    gm.tap("Menu", "Chronicle", "Lines")
    gm.choose("Kind", "Roll")
    gm.tap(re.compile(f"^#{shot} ?Vex attacks"), "Rewind to before")
    gm.finish(f"Rewind to #{shot - 1}")
    gm.reads(f"Play goes back to #{shot - 1}")


def test_two_foes_of_one_name_are_told_apart_by_their_encounters(club, campaign):
    seats, _ = campaign
    club.ask({"type": "join", "token": seats["gm"]}, {"type": "next", "encounter": bandit("Revenge", id="brother")})
    gm = club.laptop(seats["gm"])
    gm.tap("Menu", "Chronicle")
    gm.fill("Search", "bandit")
    names = gm.field("Character").locator("option")
    expect(names).to_contain_text(["Aldo", "Bren", "Bandit (Revenge)", "Bandit (Ambush)"])
