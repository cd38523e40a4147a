"""From a player's tap to a replayed result, in each rule set."""

import re

import pytest
from playwright.sync_api import expect

from tests.narrative.structured.kit import crew, gang
from tests.web.kit import example
from tests.wheel.kit import moves

MOST_TAPS = 6


def answer(club, token, command=None):
    """Answers the seat's first prompt past the page, by default with its default. Gives the commit."""
    prompt = club.state(token)["prompts"][0]
    return club.command(token, command or prompt["default"], prompt["id"])["seq"]


def line_with(club, token, words):
    entries = club.state(token)["entries"]
    return next(entry["seq"] for entry in entries if any(words in text for _, text in entry["story"]))


def challenge(player, line, words):
    player.open_story()
    player.tap(f"Why? Line {line}", "Challenge")
    player.fill("What is wrong?", words)
    player.finish("Send to the GM")
    player.tap(re.compile("^Table"))


def throw(player, *faces):
    for place, face in enumerate(faces, 1):
        player.tap(face, within=player.page.get_by_role("group", name=re.compile(f"^Die {place}:")))
    player.tap("Use these faces")


def ysolde_strikes(club, real_dice):
    """She holds Fate, and has let her Strike at Pike stand."""
    seats = club.create(example("two-on-one", typed_dice=real_dice), seed=5)
    if real_dice:
        club.command(seats["ysolde"], {"type": "set_orders", "orders": ["forfeit", "position", "boost", "offer"]})
    volleys = moves("strike pike / wait, wait / wait, wait")
    answer(club, seats["ysolde"], {"type": "script", "combatant": "ysolde", "volleys": volleys})
    for _ in ("pike", "maul"):
        answer(club, seats["gm"])
    if real_dice:
        answer(club, seats["ysolde"], {"type": "roll", "faces": [2, 4, 5, 1, 6]})
    assert club.state(seats["ysolde"])["prompts"][0]["kind"] == "artha"
    answer(club, seats["ysolde"])
    return seats, line_with(club, seats["gm"], "Ysolde's Strike against")


@pytest.mark.parametrize("real_dice", [False, True])
def test_a_fight_s_challenge_is_replayed_with_fate_held(club, real_dice):
    seats, line = ysolde_strikes(club, real_dice)
    gm, ysolde = club.laptop(seats["gm"]), club.phone(seats["ysolde"])
    challenge(ysolde, line, "I stood on the millstone.")
    ysolde.sees("Your challenge waits for the GM")
    gm.sees("I stood on the millstone.", gm.page.locator(".play"))
    gm.look("correction-card-laptop")
    gm.tap("Correct", "More Dice")
    gm.sees("Ysolde has +2D on the next test")
    gm.sees("What stood")
    gm.look("correction-fight-laptop")
    gm.finish("Play it again")
    assert gm.taps <= MOST_TAPS
    if real_dice:
        expect(ysolde.prompt("roll").get_by_role("group")).to_have_count(2)
        ysolde.look("correction-dice-phone")
        throw(ysolde, "4", "4")
    expect(ysolde.prompt()).to_have_attribute("data-kind", re.compile("artha|spend"))
    club.play([seats["ysolde"], seats["gm"]], lambda view: not view["replaying"])
    rolled = [
        event["outcome"]["roll"]["faces"]
        for entry in club.state(seats["gm"])["entries"]
        for event in entry["events"]
        if event["type"] == "ActionResolved" and event["row"] == "strike"
    ]
    assert (len(rolled[1]), rolled[1][:5]) == (7, rolled[0])
    ysolde.open_story()
    for mark in ("Undone", "Played again"):
        ysolde.sees(mark, ysolde.page.locator(f".story .entry[data-seq='{line}']"))
    ysolde.look("correction-story-phone")


def test_the_gm_s_correction_starts_on_whoever_the_tapped_line_is_about(club):
    seats = ysolde_strikes(club, real_dice=False)[0]
    gm = club.laptop(seats["gm"])
    gm.page.locator(".story").get_by_text("Ysolde reveals").first.click()
    gm.tap("Try a correction")
    gm.sees("Ysolde has +1D on the next test")
    gm.sees("Ysolde's Strike against Pike's Avoid")


def vex_shoots(club, real_dice):
    document = {"name": "Alley", "rules": "structured", "typed_dice": real_dice}
    sheets = [crew("vex"), gang("boss"), gang("thug"), gang("lookout", range="extreme")]
    seats = club.create(document | {"combatants": sheets}, seed=1)
    club.command(seats["gm"], {"type": "set_orders", "orders": ["claim", "turn", "roll"]})
    if real_dice:
        club.command(seats["vex"], {"type": "set_orders", "orders": []})
    answer(club, seats["vex"], {"type": "attack", "combatant": "vex", "target": "boss"})
    if real_dice:
        # One success and one failure.
        answer(club, seats["vex"], {"type": "roll", "faces": [2, 1, 1, 2, 1]})
    return seats, line_with(club, seats["gm"], "Vex attacks Boss")


@pytest.mark.parametrize("real_dice", [False, True])
def test_a_structured_challenge_is_replayed_with_the_missing_die(club, real_dice):
    seats, line = vex_shoots(club, real_dice)
    gm, vex = club.phone(seats["gm"]), club.phone(seats["vex"])
    challenge(vex, line, "You forgot my scope.")
    gm.tap("Correct")
    gm.sees("Vex's check gets its missing boost die.")
    gm.look("correction-structured-phone")
    gm.finish("Play it again")
    assert gm.taps <= MOST_TAPS
    if real_dice:
        expect(vex.button("Use these faces")).to_be_visible()
        expect(vex.page.locator(".play .stood")).to_have_count(0)
        throw(vex, "S")
        vex.sees("Boss takes 5 wounds", vex.page.locator(".play"))
        vex.look("corrected-phone")
    vex.reads("(yggbpp)")


def test_a_result_that_later_play_has_buried_is_shown_at_the_table(club):
    seats, line = vex_shoots(club, real_dice=True)
    answer(club, seats["vex"], {"type": "end_turn", "combatant": "vex"})
    gm, vex = club.phone(seats["gm"]), club.phone(seats["vex"])
    challenge(vex, line, "You forgot my scope.")
    gm.tap("Correct")
    gm.finish("Play it again")
    throw(vex, "S")
    vex.sees("Boss takes 5 wounds", vex.page.locator(".play .stood"))
    vex.sees("Round 2")
    vex.sees("That leaves Boss with 5 more wounds.", vex.page.locator(".play"))
    vex.look("corrected-after-later-play-phone")
    vex.tap("Close this")
    expect(vex.page.locator(".play .stood")).to_have_count(0)


def test_the_gm_is_warned_of_the_later_play_that_a_correction_would_lose(club):
    seats, line = vex_shoots(club, real_dice=True)
    answer(club, seats["vex"], {"type": "end_turn", "combatant": "vex"})
    gm, vex = club.phone(seats["gm"]), club.phone(seats["vex"])
    # Nothing is disputed yet, and nothing of a dispute is drawn.
    expect(vex.page.locator(".play")).to_have_text(re.compile(r"^\D"))
    challenge(vex, line, "I meant to aim.")
    gm.tap("Correct", "Another action")
    gm.choose("In its place", "Aim")
    gm.sees(f"For Vex, the options in #{line + 1} have changed. Play would go on from there, and lose")
    gm.look("correction-loses-phone")
    gm.finish("Play it again")
    vex.sees("That step and all after it stay undone", vex.page.locator(".play"))


def test_a_player_tries_a_correction_and_the_gm_plays_it_with_one_tap(club):
    seats, line = vex_shoots(club, real_dice=True)
    gm, vex = club.laptop(seats["gm"]), club.phone(seats["vex"])
    vex.open_story()
    vex.tap(f"Why? Line {line}", "Try a correction")
    # A boost die shows a success on 2 of its 6 faces.
    chance = "There is a 33% chance that the result changes."
    vex.sees(chance)
    vex.choose("Die for Vex's check", "Setback")
    vex.sees("No roll could change the result.")
    vex.choose("Die for Vex's check", "Boost")
    vex.sees(chance)
    vex.finish("Ask the GM for this")
    vex.tap(re.compile("^Table"))
    for tab, name in ((gm, "laptop"), (vex, "phone")):
        tab.sees("Proposed by Vex")
        tab.sees(chance)
        tab.look(f"proposal-{name}")
    gm.tap("Play it again")
    expect(vex.prompt("roll")).to_be_visible()


def test_the_gm_shows_the_challenger_a_dry_run_before_the_verdict(club):
    seats, line = vex_shoots(club, real_dice=True)
    gm, vex = club.laptop(seats["gm"]), club.phone(seats["vex"])
    challenge(vex, line, "I meant the other one.")
    gm.tap("Correct", "Wrong target")
    # The lookout is out of the pistol's range.
    expect(gm.field("Target").locator("option")).to_have_text(["Thug"])
    gm.sees("Vex attacks Thug")
    gm.finish("Show Vex first")
    vex.sees("Proposed by the GM")
    vex.sees("Vex attacks Thug")


def test_a_spectator_asks_what_another_action_would_have_done_and_can_play_nothing(club):
    seats, line = ysolde_strikes(club, real_dice=False)
    head = club.state(seats["gm"])["head"]
    watcher = club.phone(seats["spectator"])
    watcher.open_story()
    watcher.tap(f"Why? Line {line}", "Try a correction", "Another action or target")
    watcher.choose("Action", "Feint")
    watcher.sees("Ysolde's action is Feint at Pike, and not Strike at Pike.")
    watcher.look("another-action-phone")
    expect(watcher.top.locator("button[type=submit]")).to_have_count(0)
    assert club.state(seats["gm"])["head"] == head


def test_the_verdict_s_buttons_are_in_sight_in_a_melee(club):
    seats = club.create(example("melee"), seed=3)
    tokens = [token for seat, token in seats.items() if seat not in ("spectator", "invitation")]
    club.play(tokens, lambda view: view["game"]["volley"] == 2)
    line = max(club.state(seats["gm"])["entries"][1:], key=lambda entry: len(entry["story"]))["seq"]
    club.command(seats["aldo"], {"type": "challenge", "commit": line, "text": "No."})
    gm = club.phone(seats["gm"])
    for label in ("Correct", "Uphold the result", "Rewind"):
        expect(gm.button(label)).to_be_in_viewport()


def test_a_player_who_has_moved_on_is_told_that_a_correction_waits_for_her(club):
    seats, line = vex_shoots(club, real_dice=True)
    club.command(seats["gm"], {"type": "end", "text": "Enough."})
    boost = {"type": "roll_die", "combatant": "vex", "die": "boost"}
    first = club.state(seats["gm"])["view"]["encounter"]
    following = {"name": "Docks", "rules": "structured", "combatants": [gang("cop")]}
    club.ask({"type": "join", "token": seats["gm"]}, {"type": "next", "encounter": following})
    gm, vex = club.laptop(seats["gm"]), club.phone(seats["vex"])
    command = {"type": "play_again", "commit": line, "correction": boost, "text": "Her scope."}
    club.ask(
        {"type": "join", "token": seats["gm"], "encounter": first}, {"type": "command", "id": "c", "command": command}
    )
    gm.sees("An act is being played again there, and waits for Vex.")
    vex.sees("An act is being played again there, and waits for you.")
    vex.look("earlier-waits-phone")
    vex.tap("Go there")
    throw(vex, "S")
    vex.sees("Boss takes 5 wounds", vex.page.locator(".play .stood"))
    expect(gm.page.get_by_text("From Alley")).to_have_count(0)


def test_the_gm_hears_of_a_challenge_in_the_last_encounter_and_carries_its_correction_over(club):
    seats, line = vex_shoots(club, real_dice=True)
    first = club.state(seats["gm"])["view"]["encounter"]
    club.command(seats["gm"], {"type": "end", "text": "Enough."})
    following = {"name": "Docks", "rules": "structured", "combatants": [gang("cop")]}
    club.ask({"type": "join", "token": seats["gm"]}, {"type": "next", "encounter": following})
    gm, vex = club.laptop(seats["gm"]), club.phone(f"{seats['vex']}&e={first}")
    challenge(vex, line, "The recoil cost me strain.")
    gm.sees("1 challenge waits for your verdict there.")
    gm.tap("Go there", "Correct", "A figure")
    gm.choose("Figure", "Strain")
    gm.fill("New value", 2)
    gm.sees("strain goes from 0 to 2")
    gm.finish("Play it again")
    gm.tap("Follow them")
    gm.sees("Vex: strain +2")
    gm.look("earlier-laptop")
    gm.tap("Apply it to the party")
    gm.reads("Vex: strain goes from 0 to 2.")


def test_correct_starts_from_the_proposal_and_its_card_leads_with_what_changed(club):
    seats, line = ysolde_strikes(club, real_dice=False)
    coals = {"type": "add_modifier", "combatant": "ysolde", "name": "Hot coals", "dice": 4}
    club.command(seats["ysolde"], {"type": "challenge", "commit": line, "correction": coals, "text": "Coals."})
    gm = club.phone(seats["gm"])
    gm.tap("Correct")
    expect(gm.field("From")).to_have_value("Hot coals")
    gm.sees("Ysolde has +4D on the next test")
    gm.finish("Play it again")
    gm.reads("Ysolde has +4D on the next test")
    club.play([seats["ysolde"], seats["gm"]], lambda view: not view["replaying"])
    result = gm.page.get_by_role("group", name="The new result")
    expect(result.locator("p").first).to_contain_text("Ysolde's Strike against")
    gm.look("corrected-card-phone")


def test_a_declaration_that_waits_for_real_dice_can_be_withdrawn_or_rolled_by_the_gm(club):
    sheets = [crew("vex"), gang("boss")]
    seats = club.create({"name": "Alley", "rules": "structured", "typed_dice": True, "combatants": sheets}, seed=1)
    club.command(seats["gm"], {"type": "set_orders", "orders": ["claim", "turn", "roll"]})
    club.command(seats["vex"], {"type": "set_orders", "orders": []})
    attack = {"type": "attack", "combatant": "vex", "target": "boss"}
    answer(club, seats["vex"], attack)
    vex, gm = club.phone(seats["vex"]), club.laptop(seats["gm"])
    vex.sees("(attack) against Boss.")
    expect(vex.button("Dice key")).to_be_visible()
    vex.look("real-dice-target-phone")
    vex.tap("Take back")
    expect(vex.prompt("turn")).to_be_visible()

    answer(club, seats["vex"], attack)
    gm.tap("Rulings")
    gm.sees("Rulings on the game wait for Vex's dice.")
    gm.look("rulings-wait-laptop")
    gm.tap("Take it back")
    expect(vex.prompt("turn")).to_be_visible()

    answer(club, seats["vex"], attack)
    gm.tap("Roll for them")
    vex.reads("Vex attacks Boss")
    expect(gm.top.get_by_text("Rulings on the game wait")).to_have_count(0)
    assert club.state(seats["vex"])["view"]["last_move"] is None
