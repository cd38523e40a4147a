"""A short evening of each rule set, and the offline viewer, in Firefox and in WebKit."""

from tests.live import KEY, ROOT, tiltyard
from tests.web.browsers.drivers import eventually


def edit_a_sample(server, gm, sample):
    gm.open(f"{server.url}#host={KEY}")
    gm.tap(sample)


def gather(gm, friend, character):
    """The GM creates the encounter, and the friend picks a character from the invitation."""
    gm.look(f"editor-{character}")
    gm.tap("Create", "Invite")
    link = eventually(lambda: gm.browser.evaluate("document.querySelector('dialog input')?.value"), "the invitation")
    gm.look(f"invitation-{character}")
    gm.tap("Close")
    friend.open(link)
    friend.tap(character)
    friend.reach(1)


def play_on(gm, friend, until):
    """Whoever has a prompt taps its main button, until the friend's page has these words or the encounter is over."""

    def is_done():
        return until in friend.text(".table") or friend.has(".outcome")

    def movers():
        """Only once both pages show the same commit."""
        prompt = ".prompt:not([data-kind=script]) .main-bar"
        return gm.seq == friend.seq and [window for window in (friend, gm) if window.has(prompt)]

    while (asked := eventually(lambda: is_done() or movers(), "a prompt")) is not True:
        seq = gm.seq
        asked[0].tap_main()
        gm.reach(seq + 1)
        friend.reach(seq + 1)


def restart(server, friend):
    server.kill()
    friend.sees("Connection lost")
    server.start()
    eventually(lambda: not friend.has(".turn.down"), "the page to reconnect")


def dispute(gm, friend):
    friend.tap("Story", among=".tabs button")
    friend.tap("Why?", among=".entry:not(.aside) button")
    friend.sees("The host created the encounter.")
    friend.look("why")
    friend.tap("Challenge")
    friend.type("What is wrong?", "That cannot be right")
    friend.tap("Send to the GM")
    gm.sees("That cannot be right")
    gm.tap("Uphold the result")
    gm.type("Reason", "It stands")
    gm.tap("Uphold the result")
    friend.reads("It stands")
    friend.tap("Table", among=".tabs button")


def end_and_check(gm, friend):
    gm.tap("Rulings", "End the encounter")
    gm.tap("End", among="button[type=submit]")
    gm.tap("Open every secret")
    gm.tap("Open every secret", among="button[type=submit]")
    friend.sees("every secret is open")
    friend.tap("Menu", "Check this fight")
    eventually(lambda: friend.has("[data-verdict=ok]"), "the check to pass")
    friend.tap("Close", "Close")


def test_an_evening_of_fight(server, windows):
    gm, aldo = windows
    edit_a_sample(server, gm, "Duel at the ford")
    gm.tap("Bren", "The GM", "Done")
    gather(gm, aldo, "Aldo")

    aldo.tap("Strike", "Block", among=".palette button")
    aldo.open(aldo.url)
    aldo.tap("Strike", "Avoid", among=".palette button")
    aldo.look("script")
    aldo.tap_main()
    aldo.sees("Locked in")
    restart(server, aldo)
    gm.tap("Block", "Strike", "Avoid", "Strike", among=".palette button")
    gm.tap_main()
    aldo.reads("Aldo's Strike against Bren's Block")
    play_on(gm, aldo, until="Exchange 2")
    aldo.look("fight")
    gm.look("fight")

    dispute(gm, aldo)
    end_and_check(gm, aldo)


def test_a_structured_evening(server, windows):
    gm, vex = windows
    edit_a_sample(server, gm, "Trouble in the alley")
    gather(gm, vex, "Vex")

    # The second tap lands beside the menu, which it would close.
    vex.double_tap("Menu", then="Standing orders")
    vex.tap("Close")
    play_on(gm, vex, until="Vex attacks")
    vex.open(vex.url)
    vex.reach(gm.seq)
    vex.look("attack")
    restart(server, vex)
    play_on(gm, vex, until="Round 2")
    gm.look("round")

    dispute(gm, vex)
    end_and_check(gm, vex)
    gm.tap("Next encounter", "Lead them on")
    vex.sees("The next encounter")


def test_the_offline_viewer(windows, tmp_path):
    for window, example in zip(windows, ("alley", "duel"), strict=True):
        log, page = tmp_path / f"{example}.jsonl", tmp_path / f"{example}.html"
        assert tiltyard("run", ROOT / f"examples/{example}.toml", "--seed", 1, "--out", log).returncode == 0
        assert tiltyard("replay", log, "--html", page).returncode == 0
        window.open(page.as_uri())
        window.reach(1)
        while "The winner is" not in window.text(".moment"):
            seq = window.seq
            window.tap("Step on")
            window.reach(seq + 1)
        window.look(f"offline-{example}")
