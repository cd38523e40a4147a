import re

import pytest
import segno
from playwright.sync_api import expect

from tests.web.kit import WHO_IS_HERE, example

END_TURN = re.compile("^End (the )?turn", re.IGNORECASE)


def test_a_rule_set_whose_panels_do_not_load_is_played_from_its_prompts(club):
    seats = club.create(example("alley"), seed=1, bots=["gm"])
    vex = club.phone("")
    vex.page.route("**/structured/*", lambda route: route.abort())
    vex.page.goto(f"{club.url}#{seats['vex']}")
    vex.sees("The full board did not load")
    vex.look("plain-phone")
    while club.state(seats["vex"])["view"]["round"] < 2:
        before = vex.seq
        vex.tap(vex.prompt().locator(".primary"))
        vex.reach(before + 1)
    vex.sees("Round 2")
    assert [error for error in vex.errors if "structured/" not in error] == []
    vex.errors.clear()


def test_without_panels_a_bot_drafts_what_has_no_choices(club):
    seats = club.create(example("duel"), seed=1, bots=["bren"])
    aldo = club.phone("")
    aldo.page.route("**/fight/*", lambda route: route.abort())
    aldo.page.goto(f"{club.url}#{seats['aldo']}")
    aldo.tap("Let a bot choose")
    aldo.reads("Aldo locks a script.")
    assert [error for error in aldo.errors if "fight/" not in error] == []
    aldo.errors.clear()


def alley_at_vexs_turn(club, **changes):
    seats = club.create(example("alley", **changes), seed=1)
    club.play([seats["gm"]], lambda view: any(owed["seat"] == "vex" for owed in view["waiting"].values()))
    return seats


def test_one_invitation_seats_each_player_once(club):
    gm = club.host()
    gm.tap("Firefight at the docks", within=gm.page.locator(".rule-set"))
    gm.tap("Create", "Invite the players")
    invitation = gm.shared_link()
    gm.look("invite-laptop")
    # A chat app's preview fetches the page, and may even run it.
    club.phone(invitation).sees("Pick your character")

    first, second = club.phone(invitation), club.phone(invitation, color_scheme="dark")
    second.sees("Juno")
    # A lobby out of sight is not kept fresh, so this one stands for a tap in the same second.
    second.page.evaluate("Object.defineProperty(document, 'hidden', { value: true, configurable: true })")
    first.tap("Juno")
    first.sees("Round 1 · Juno")
    assert first.taps == 1
    second.tap("Juno")
    second.sees("Taken")
    second.page.evaluate("delete document.hidden")
    second.look("lobby-phone")
    second.tap("Doc")
    second.sees("Round 1 · Doc")

    first.page.reload()
    first.sees("Round 1 · Juno")
    first.page.goto(invitation)
    first.sees("Yours")
    first.tap("Juno")
    first.sees("Round 1 · Juno")
    first.look("table-phone")

    gm.close_sheets()
    gm.tap(WHO_IS_HERE)
    for seat, presence in {"juno": "Here", "doc": "Here", "vex": "Not here yet"}.items():
        gm.sees(re.compile(f"^{presence}"), gm.top.locator(f"[data-seat={seat}]"))
    gm.look("people-laptop")


def test_the_qr_code_holds_the_link(club):
    seats = club.create(example("alley"))
    vex = club.phone(seats["vex"])
    vex.tap("Menu")
    vex.look("menu-phone")
    vex.tap("Your link")
    assert vex.shared_link() == f"{club.url}#{seats['vex']}"
    drawn = re.findall(r"M(\d+) (\d+)", vex.top.locator(".qr path").get_attribute("d"))
    matrix = segno.make_qr(vex.shared_link()).matrix
    assert drawn == [(str(x), str(y)) for y, row in enumerate(matrix) for x, dark in enumerate(row) if dark]
    assert vex.page.evaluate("isSecureContext") is False
    vex.tap("Copy")
    vex.sees("Copied")
    vex.look("link-phone")


def test_a_lost_link_is_reissued_and_the_old_one_dies(club):
    seats = club.create(example("alley"))
    gm, lost = club.laptop(seats["gm"]), club.phone(seats["vex"])
    lost.sees("Round 1 · Vex")
    gm.tap(WHO_IS_HERE, "Seat of Vex", "New link", "Make a new link")
    club.phone(gm.shared_link()).sees("Round 1 · Vex")
    lost.sees("This link no longer works")
    lost.look("dead-link-phone")
    lost.page.get_by_role("link", name="Open another link").click()
    lost.look("welcome-phone")
    lost.fill("Your link", f"  {gm.shared_link()} ")
    lost.tap("Open")
    lost.sees("Round 1 · Vex")


def test_a_line_said_while_the_server_is_down_is_played_once_when_it_returns(club):
    seats = club.create(example("alley"))
    vex, gm = club.phone(seats["vex"]), club.laptop(seats["gm"])
    vex.open_story()
    vex.fill("Say something", "Is anyone there?")
    vex.page.reload()
    vex.open_story()
    expect(vex.field("Say something")).to_have_value("Is anyone there?")
    gm.reach(1)

    club.server.kill()
    vex.sees("Connection lost")
    vex.tap("Send")
    vex.look("down-phone")
    club.server.start()
    gm.reads("Vex: Is anyone there?")
    expect(vex.page.locator(".turn")).not_to_contain_text("Connection lost")
    said = [event for entry in club.state(seats["gm"])["entries"] for event in entry["events"]]
    assert [event["text"] for event in said if event["type"] == "Said"] == ["Is anyone there?"]


def test_a_socket_that_has_gone_silent_is_replaced(club):
    seats = club.create(example("alley"))
    vex, sockets = club.phone(""), []

    def relay(socket):
        sockets.append(socket.connect_to_server())

    vex.page.clock.install()
    vex.page.route_web_socket("**/ws", relay)
    vex.page.goto(f"{club.url}?again#{seats['vex']}")
    vex.reads("Round 1")
    sockets[0].on_message(lambda frame: None)
    club.command(seats["gm"], {"type": "say", "text": "Wake up."})
    for _ in range(3):
        vex.page.clock.run_for(7000)
    vex.reads("GM: Wake up.")
    assert len(sockets) > 1


def test_names_and_chat_stay_text(club):
    markup = '<img src=x onerror="document.title=1"><b>bold</b>'
    encounter = example("alley", name=markup)
    encounter["combatants"][0] |= {"name": markup, "side": markup, "id": "constructor"}
    encounter["combatants"][1]["name"] = "W" * 80
    # So the long name has the first turn, and stands in the story.
    encounter["combatants"][1] |= {"characteristics": dict.fromkeys(encounter["combatants"][0]["characteristics"], 5)}
    seats = club.create(encounter, seed=1)
    player = club.phone(seats["invitation"])
    player.tap(re.compile("onerror"))
    player.sees("Round 1")
    player.look("markup-phone")
    player.open_story()
    player.fill("Say something", f"{markup} {'w' * 200}")
    player.tap("Send")
    player.reads(f"{markup}: {markup}")
    player.reads("Next up: WWWW")
    player.look("markup-story-phone")
    expect(player.page.locator("img")).to_have_count(0)


def test_no_frame_of_a_player_or_a_spectator_holds_the_gms_secrets(club):
    seats = club.create(example("firefight"), seed=2)
    gm, vex, screen = club.laptop(seats["gm"]), club.phone(seats["vex"]), club.laptop(seats["spectator"])
    gm.tap("Rulings")
    gm.look("rulings-laptop")
    gm.tap("Private note")
    gm.fill("Note", "The crane is about to fall.")
    gm.finish("Keep the note")
    for tab in (vex, screen):
        tab.reads("The GM does something behind the screen.")
        tab.tap("Menu", "Replay", "Step back")
        tab.page.keyboard.press("Home")
        tab.sees("#1 of")
        tab.tap("Back to the table", "Menu")
        tab.frames.append(tab.download("Export the log").read_text())
        tab.close_sheets()
    for secret in ("sniper", "crane"):
        assert [secret in "".join(tab.frames) for tab in (gm, vex, screen)] == [True, False, False]
    expect(screen.page.locator(".chat, .prompt")).to_have_count(0)
    screen.look("spectator-laptop")


@pytest.mark.parametrize("name", ["melee", "firefight"])
def test_a_shared_screen_shows_the_whole_board(club, name):
    screen = club.open(club.create(example(name), seed=1)["spectator"], {"viewport": {"width": 1920, "height": 1080}})
    expect(screen.page.locator(".board")).to_be_in_viewport(ratio=0.999)
    screen.look(f"shared-{name}")


def test_the_gm_nudges_an_absent_player_and_moves_on(club):
    seats = alley_at_vexs_turn(club)
    gm, vex = club.laptop(seats["gm"]), club.phone(seats["vex"])
    expect(vex.page).to_have_title(re.compile("Your move"))
    gm.sees("Waiting for Vex")
    gm.tap("Nudge")
    vex.sees("The table is waiting for you.")
    gm.tap("Seat of Vex")
    gm.look("seat-laptop")
    gm.finish("Move on")
    vex.reads("The GM moves on without Vex.")


def test_the_gm_acts_for_a_player_and_the_log_says_so(club):
    seats = alley_at_vexs_turn(club)
    gm = club.laptop(seats["gm"])
    gm.tap("Seat of Vex", "Act for them")
    gm.sees("You are answering for Vex")
    gm.look("act-for-laptop")
    gm.tap(END_TURN)
    gm.reads("The GM acts for Vex.")


def test_a_seat_is_handed_to_another_player(club):
    seats = club.create(example("chase"), seed=1)
    gm, juno = club.laptop(seats["gm"]), club.phone(seats["juno"])
    gm.tap(WHO_IS_HERE, "Seat of Vex", "Hand over Vex")
    gm.choose("Played by", "Juno's player")
    gm.finish("Hand over")
    juno.reads("Vex is now played by Juno's player.")
    assert club.state(seats["gm"])["view"]["control"]["vex"] == "juno"


def test_two_tabs_of_a_seat_show_one_move_and_one_take_back(club):
    seats = alley_at_vexs_turn(club)
    one, other = club.phone(seats["vex"]), club.laptop(seats["vex"])
    [prompt] = club.state(seats["vex"])["prompts"]
    aim = {"type": "maneuver", "combatant": "vex", "maneuver": "aim", "pay": "free"}
    aimed = club.command(seats["vex"], aim, prompt["id"])["seq"]
    one.tap("Take back")
    other.sees("Undone", other.page.locator(f".entry[data-seq='{aimed}']"))
    expect(other.page.locator(".entry").filter(has_text="is taken back")).to_have_count(1)


def test_a_player_throws_real_dice_and_the_log_marks_it(club):
    seats = alley_at_vexs_turn(club)
    gm, vex = club.laptop(seats["gm"]), club.phone(seats["vex"])
    gm.tap("Menu", "Pace and dice")
    gm.top.get_by_label("Players may throw real dice").check()
    gm.finish("Save")
    allowed = gm.seq
    vex.tap("Menu", "Standing orders")
    vex.top.get_by_label("I throw real dice").check()
    vex.look("orders-phone")
    vex.close_sheets()
    vex.reach(allowed + 1)
    [prompt] = club.state(seats["vex"])["prompts"]
    club.command(seats["vex"], prompt["choices"][0]["command"], prompt["id"])

    # Agility 3 and two ranks at medium range: two proficiency dice, one ability and two difficulty.
    dice = vex.prompt("roll").get_by_role("group")
    expect(dice).to_have_count(5)
    expect(vex.button("Use these faces")).to_be_disabled()
    for die in dice.all():
        vex.tap(die.get_by_role("button", name="blank"))
    vex.look("real-dice-phone")
    vex.tap("Use these faces")
    gm.reads("Vex throws real dice.")
    gm.tap(gm.line("real dice").get_by_role("button", name="Why?"))
    gm.tap(gm.top.get_by_text("Seeds, seals and dice"))
    gm.sees("typed in from real dice")


def test_a_browser_that_keeps_nothing_still_plays(club):
    seats = club.create(example("alley"))
    vex = club.laptop("")
    vex.page.add_init_script("Object.defineProperty(window, 'localStorage', { get() { throw new Error('off') } })")
    vex.page.goto(f"{club.url}?again#{seats['vex']}")
    vex.field("Say something").press_sequentially("By keyboard alone.\n")
    vex.reads("Vex: By keyboard alone.")
