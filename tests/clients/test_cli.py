import json
import re
import subprocess
import sys

import pytest

from tests.clients.kit import DUEL, OPENED, new
from tests.live import ENVIRONMENT, ROOT, free_port, tiltyard
from tiltyard import __version__
from tiltyard.clients.cli.main import COMMANDS


@pytest.mark.parametrize("name", ["duel", "alley"])
def test_run_plays_to_a_winner_and_one_seed_gives_one_story(cli, server, tmp_path, name):
    file, log = ROOT / f"examples/{name}.toml", tmp_path / "log.jsonl"
    story = tiltyard("run", file, "--seed", 7, "--out", log).stdout
    assert "The winner is" in story
    assert not re.search(r"[a-z][A-Z]|[a-z]_[a-z]", story), "the story reads as event names"
    assert cli("run", file, "--seed", 7, "--server", server.url) == story
    assert cli("run", file, "--seed", 8) != story
    assert cli("replay", log) == story
    verified = json.loads(cli("verify", log, "--json"))
    assert [verified[check] for check in ("chain", "dice", "rules")] == ["ok", "ok", "ok"]


def test_version_and_help(cli):
    assert cli("--version") == f"tiltyard {__version__}\n"
    assert "examples:" in cli()
    for command in COMMANDS:
        assert f"  tiltyard {command}" in cli(command, "--help"), f"{command} has no example"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["run", "missing.toml"], "missing.toml: There is no such file"),
        (["run", DUEL, "--seed", "x"], "--seed"),
        (["run", DUEL, "--out", "/no/such/folder/log"], "cannot be written"),
        (["replay", DUEL], "Line 1 is not the header"),
        (["replay", OPENED, "--at", 0], "no commit 0"),
        (["replay", OPENED, "--seat", "brem"], "Did you mean 'bren'"),
        (["explain", OPENED, 9999], "no commit 9999"),
        (["verify", OPENED, "--receipt", "3"], "N:HASH"),
        (["export", "http://127.0.0.1:1/", "--out", "log"], "#TOKEN"),
        (["play", "http://127.0.0.1:1/#host=key"], "That is the host's link"),
        (["export", "ftp://x:y/#a", "--out", "log"], "not a link"),
        (["serve", "--port", "70000"], "not a port"),
        (["serve", "--store", DUEL], "cannot be opened"),
    ],
)
def test_bad_input_exits_2_with_one_message(cli, words, message):
    assert message in cli(*words, status=2)


def test_a_bad_encounter_file_gets_its_field_and_the_nearest_spelling(cli, tmp_path):
    (tmp_path / "bad.toml").write_text(DUEL.read_text().replace("steel =", "stel =", 1))
    assert re.search("stel.*'steel'", cli("run", tmp_path / "bad.toml", status=2))


def test_run_never_writes_its_log_over_the_encounter(cli, tmp_path):
    file = tmp_path / "duel.toml"
    file.write_text(DUEL.read_text())
    assert "another name" in cli("run", file, "--out", file, status=2)
    assert file.read_text() == DUEL.read_text()


def test_a_file_with_one_side_is_bad_input_to_run(cli, tmp_path):
    (tmp_path / "one.toml").write_text(DUEL.read_text().replace('"road"', '"ford"'))
    assert "two sides" in cli("run", tmp_path / "one.toml", status=2)


def test_a_refusal_or_a_missing_server_exits_1(cli, server):
    assert "host key" in cli("new", DUEL, "--server", f"{server.url}#host=wrong", status=1)
    assert "tiltyard serve" in cli("new", DUEL, "--server", f"http://127.0.0.1:{free_port()}", status=1)
    assert "opens no encounter" in cli("export", f"{server.url}#nonsense", "--out", "log", status=1)


def test_export_gives_a_seat_s_log_and_a_receipt(cli, server, tmp_path):
    links, log = new(cli, server, "--bot", "bren")["links"], tmp_path / "log.jsonl"
    receipt = cli("export", links["aldo"], "--out", log).split()[-1]
    assert "sealed" in cli("verify", log, "--receipt", receipt)
    assert "first bad commit is 3" in cli("verify", log, "--receipt", "3:" + "0" * 16, status=1)
    assert "only aldo's secrets" in cli("replay", log, "--seat", "bren", status=2)
    assert json.loads(cli("replay", log, "--at", 3, "--json"))["you"] == {"seat": "aldo", "secrets": {}}


def test_explain_settles_an_argument(cli):
    story = cli("replay", OPENED)
    challenged = re.search(r"challenges #(\d+)", story)[1]
    assert "play goes back" in story
    explanation = cli("explain", OPENED, challenged)
    for needed in ("vs Skill", "source", "published", "5, 3, 2, 2, 1", "typed in", "Challenged by Bren"):
        assert needed in explanation


def test_the_host_loads_forks_lists_and_deletes(cli, server):
    loaded = json.loads(cli("load", OPENED, "--server", server.url, "--json"))
    forked = json.loads(cli("fork", loaded["links"]["bren"], "--at", 2, "--json"))
    assert re.search(f"{forked['encounter']}.*What if", cli("list", "--server", server.url))
    cli("delete", forked["encounter"], "--server", server.url)
    listed = json.loads(cli("list", "--server", server.url, "--json"))["encounters"]
    assert forked["encounter"] not in [each["encounter"] for each in listed]


def test_a_campaign_from_the_command_line(cli, server, tmp_path):
    gm = new(cli, server)["links"]["gm"]
    assert "by post, with 1 day to answer" in cli("pace", gm, "--slow", "--deadline", "24h")
    assert cli("pace", gm, "--webhook", "") == "Pings go nowhere. The pace is as it was.\n"
    cli("party", gm, "--out", tmp_path / "party.json")
    assert "links that everyone has" in cli("next", gm, tmp_path / "party.json")


def test_play_in_the_terminal(cli, server):
    link = new(cli, server, "--bot", "bren", "--seed", 1)["links"]["aldo"]
    typed = ["strike / strike", "say Well \x1b[2Jmet", "block, strike / avoid / avoid", "why 7", "look", *["bot"] * 60]
    played = tiltyard("play", link, input="\n".join(typed))
    assert (played.returncode, played.stderr) == (0, "")
    for needed in ("No: ", "Aldo: Well \\x1b[2Jmet", "Receipt: 7:", "The winner is", "Your receipt"):
        assert needed in played.stdout


def test_commands_that_answer_no_prompt_can_be_typed(cli, server):
    links = new(cli, server)["links"]
    typed = ["wait, wait / block / wait", "look", "!unlock", "why 99", "!opn", "!"]
    played = tiltyard("play", links["aldo"], input="\n".join(typed)).stdout
    for needed in ("Aldo unlocks the script.", "No: Type `why` and a line's number", "Did you mean 'open'?"):
        assert needed in played
    assert "Secret of Aldo, volley 2: Block against Bren\n" in played
    ruled = tiltyard("play", links["gm"], input="!end winner=road Time is up\n!open").stdout
    for needed in ("The winner is the side of Bren (road)", "Time is up", "The GM opens the encounter"):
        assert needed in ruled


def test_a_free_roll_can_be_typed(cli, server):
    played = tiltyard("play", new(cli, server)["links"]["aldo"], input="roll ability=sword ob=0 To show off").stdout
    assert "Aldo rolls Sword and passes" in played and "Aldo: To show off" in played


def test_play_a_structured_encounter_in_the_terminal(cli, server):
    created = json.loads(cli("new", ROOT / "examples/alley.toml", "--server", server.url, "--json", "--bot", "gm"))
    played = tiltyard("play", created["links"]["vex"], input="1\n\n" + "bot\n" * 200)
    assert " 1. " in played.stdout
    assert "The winner is" in played.stdout


def first_lines(words, until, cwd):
    environment = {name: value for name, value in ENVIRONMENT.items() if name != "TILTYARD_HOST_KEY"}
    command = [sys.executable, "-m", "tiltyard", *words, "--port", "0"]
    with subprocess.Popen(command, env=environment, cwd=cwd, stdout=subprocess.PIPE, text=True) as process:
        try:
            printed = ""
            while until not in printed:
                printed += process.stdout.readline() or pytest.fail(printed)
            yield printed
        finally:
            process.terminate()
    assert process.returncode == 0


def test_each_demo_link_has_something_to_play_against_bots(tmp_path):
    for printed in first_lines(["demo"], "Ctrl-C", tmp_path):
        links = re.findall(r"http\S+#[0-9a-f]+\b", printed)
        assert len(links) == len(list((ROOT / "examples").glob("*.toml")))
        for link in links:
            assert "\n> " in tiltyard("play", link, input="").stdout


def program_in(page, tmp_path):
    (tmp_path / "program.py").write_text(re.search(r"```python\n(.*?)```", (ROOT / "docs" / page).read_text(), re.S)[1])
    return [sys.executable, tmp_path / "program.py"]


def test_the_client_in_the_protocol_page_plays_a_duel(cli, server, tmp_path):
    link = new(cli, server, "--bot", "bren", "--seed", 1)["links"]["aldo"]
    assert "The winner is" in subprocess.check_output(
        [*program_in("protocol.md", tmp_path), link], text=True, timeout=60
    )


def test_the_program_in_the_python_page_plays_a_duel(server, tmp_path):
    command = [*program_in("python.md", tmp_path), f"{server.url}#host={ENVIRONMENT['TILTYARD_HOST_KEY']}"]
    assert "It is over" in subprocess.check_output(command, text=True, timeout=60, cwd=ROOT, env=ENVIRONMENT)
