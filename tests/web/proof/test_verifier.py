"""`clients/verifier.html`, as someone who doubts the host uses it."""

import gzip
import json

from playwright.sync_api import expect

from tests.audit.forging import Forgery
from tests.duelling import Duel
from tests.golden.make import golden
from tests.kit import Game, example
from tests.web.kit import PHONE
from tests.web.proof.kit import VERIFIER, Verifier
from tools.verifier.__main__ import generated

RECEIPT = "Your receipt (optional)"


def test_the_file_is_made_from_today_s_checker():
    assert VERIFIER.read_text("utf-8") == generated(), "Run `make verifier`."


def test_it_says_what_holds_and_what_it_does_not_check(verifier):
    expect(verifier.page.locator("input[type=file]")).to_have_count(1)
    expect(verifier.result).to_have_count(0)
    log = Forgery(golden("disputed"))
    rolls = [event for commit in log.commits for event in commit["events"] if event["type"] == "DiceRolled"]
    by_the_server = [face for roll in rolls for face in roll["faces"] if not any(face[3:])]
    assert verifier.pick(log.text) == "ok"
    verifier.sees("The record is unbroken: 37 commits")
    verifier.sees(f"All {len(by_the_server)} public dice follow from a seed")
    verifier.sees("6 real dice, which someone threw and typed in")
    verifier.sees("The words of 1 commit, which were erased")
    verifier.sees("tiltyard verify")
    verifier.look("verifier-laptop")


def test_it_says_what_is_still_sealed_and_why(browser):
    game = Game(example("firefight"), seed=None).play_out(rounds=1)
    game.gm("note", text="They will flee.")
    phone = Verifier(browser, PHONE | {"color_scheme": "dark"})
    assert phone.pick(game.journal.export("vex")) == "sealed"
    phone.sees("cannot be checked until the seed is revealed")
    phone.sees("Whether the host picked a lucky seed")
    game.send("vex", {"type": "reveal_seed"})
    assert phone.pick(game.journal.export("vex")) == "sealed"
    phone.sees("The record and the public dice hold. Anything that the GM hid is still sealed.")
    phone.sees("It stays sealed until the GM opens the encounter.")
    expect(phone.result.get_by_role("heading").first).to_be_in_viewport()
    phone.look("verifier-phone")
    phone.page.context.close()


def test_a_receipt_catches_a_log_that_was_rewritten_or_cut_short(verifier):
    log = Forgery(golden("disputed"))
    (_, early), (_, late) = log.receipt(2), log.receipt(20)
    log.commits[2]["time"] += 1
    assert verifier.pick(log.rehash().text) == "ok"
    verifier.fill(RECEIPT, f" #2:{early[:16].upper()} ")
    verifier.sees("It matches your receipt, so nothing up to commit 2 has been rewritten")
    verifier.fill(RECEIPT, f"2:{early}, 20:{late}")
    verifier.sees("Commit 20 is not the one in the receipt")
    expect(verifier.result).to_have_attribute("data-verdict", "failed")
    verifier.look("verifier-failed-laptop")
    verifier.fill(RECEIPT, f"38:{late}")
    verifier.sees("the log ends at 37: it was cut short")
    verifier.fill(RECEIPT, "20:9f2c")
    verifier.sees("at least 16 digits")
    expect(verifier.result).to_have_count(0)


def saying(words):
    duel = Duel()
    duel.send("aldo", {"type": "say", "text": words})
    duel.send("aldo", {"type": "reveal_seed"})
    return duel.journal.export("aldo").decode()


def test_a_log_is_read_as_people_save_it(verifier):
    text = saying('Zoë’s “œuvre” costs €5: {"a":[1,\\"]} \\')
    saved = {
        "a byte-order mark": text.encode("utf-8-sig"),
        "CRLF": text.replace("\n", "\r\n").encode(),
        "CR": text.replace("\n", "\r").encode(),
        "a code fence": f"\n```json\n{text}```\n".encode(),
        "blank lines and indents": text.replace("\n", " \n\n\t").encode(),
        "no last newline": text.rstrip().encode(),
        "a mark before big-endian": f"\ufeff{text}".encode("utf-16-be"),
        **{code: text.encode(code) for code in ("utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-be", "cp1252")},
    }
    assert {how: verifier.pick(data) for how, data in saved.items()} == dict.fromkeys(saved, "ok")
    assert verifier.pick(saying("Line\u2028and paragraph\u2029marks are no line ends. 🎲").encode("utf-16")) == "ok"


def test_a_bad_file_gets_its_cause(verifier):
    text = golden("duel")
    header, *commits = text.splitlines()
    causes = {
        "The file is empty": b"\n",
        "Line 1 is not the header of a Tiltyard log": b'name = "A duel"',
        "unpack it first": gzip.compress(text.encode()),
        "the header above it is missing": "\n".join(commits),
        "laid out over many lines": json.dumps(json.loads(header), indent=2),
        "format 2, newer than 1": text.replace('"format":1', '"format":2', 1),
        "Its field “commits” is missing or wrong": text.replace('"commits":23', '"commits":"23"'),
        "Line 24 is not a whole commit: it is cut off": text[:-30],
        "ends at commit 22, of 23 in the header: it was cut off": "\n".join([header, *commits[:-1]]),
        "Line 2 is not a whole commit: an editor has reformatted": f"{header}\n{json.dumps(json.loads(commits[0]))}",
        "starts as UTF-16LE text, and is cut off": text.encode("utf-16")[:-1],
        "in another code page": saying("Привет").encode("cp1251"),
        "Line 1 is over 16 MB long": b"x" * (2**24 + 1),
    }
    for cause, data in causes.items():
        assert verifier.pick(data) == "failed", cause
        assert cause in verifier.result.inner_text()


def test_text_from_a_log_stays_text(verifier):
    markup = "<img src=x onerror=alert(1)>"
    log = Forgery(golden("duel"))
    log.find("EncounterCreated")[1]["name"] = log.header["seat"] = markup
    assert verifier.pick(log.rehash().text, name=f"{markup}.jsonl") == "failed"
    assert verifier.result.inner_text().count(markup) == 4
    expect(verifier.page.locator("img")).to_have_count(0)


def test_the_page_gets_its_turn_during_a_check(verifier):
    """With a clock that makes every commit seem slow, the bar must be seen part-way."""
    verifier.page.evaluate(
        """() => {
            let now = 0;
            performance.now = () => (now += 100);
            window.shares = [];
            const look = () => {
                shares.push(document.querySelector('progress')?.value);
                if (!document.querySelector('[data-verdict]')) port2.postMessage(null);
            };
            const { port1, port2 } = new MessageChannel();
            port1.onmessage = look;
            look();
        }"""
    )
    assert verifier.drop(golden("duel")) == ("ok", "ok", None)
    assert len({share for share in verifier.page.evaluate("shares") if share}) > 20
