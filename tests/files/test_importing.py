import base64
import json
import tomllib
import unicodedata
from random import Random

import pytest

from tests.files.reading import FILES, answered, imported, refusal, text, typed, warned
from tests.kit import Game, example, plain
from tests.live import KEY, tiltyard
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.engine.registry import rule_set
from tiltyard.domain.files.importing.batch import import_files
from tiltyard.domain.files.toml import toml_lines

NAMES = sorted(path.name for path in FILES.iterdir())
WITH_COMBATANTS = [name for name in NAMES if "weapons" not in name]

ENCODINGS = {
    "a byte-order mark": lambda content: content.encode("utf-8-sig"),
    "UTF-16": lambda content: content.encode("utf-16"),
    "UTF-16 with no mark": lambda content: content.encode("utf-16-be"),
    "Windows-1252 and CRLF": lambda content: content.replace("\n", "\r\n").encode("cp1252"),
    "accents apart, as on a Mac": lambda content: unicodedata.normalize("NFD", content).encode(),
    "CR": lambda content: content.replace("\n", "\r").encode(),
    "pasted from a chat": lambda content: f"```text\n{content}```\n".replace("  ", "\xa0 ").encode(),
}


@pytest.mark.parametrize("way", ENCODINGS)
def test_every_format_reads_the_same_however_it_was_saved(way):
    for name in WITH_COMBATANTS:
        result, clean = import_files([(name, ENCODINGS[way](text(name)))]), imported(name)
        assert result.combatants == clean.combatants
        assert tuple(warning for warning in result.warnings if "not Unicode" not in warning) == clean.warnings


@pytest.mark.parametrize("spelled", [str, float])
def test_numbers_may_be_strings_or_have_a_point(spelled):
    for name in (name for name in WITH_COMBATANTS if name.endswith(".json")):
        respelled = json.dumps(json.loads(text(name), parse_int=spelled))
        assert typed(respelled).combatants == imported(name).combatants


@pytest.mark.parametrize("name", WITH_COMBATANTS)
def test_imported_combatants_finish_a_bot_fight(name):
    result = imported(name)
    foes = imported("fighters.csv" if result.rules == "fight" else "crew.csv").combatants
    combatants = [
        *(answered(sheet) | {"side": "ours"} for sheet in result.combatants),
        *(sheet | {"id": f"foe-{sheet['id']}", "side": "theirs"} for sheet in foes),
    ]
    game = Game({"rules": result.rules, "combatants": combatants}).play_out()
    assert game.table.scene.ending


@pytest.mark.parametrize("name", WITH_COMBATANTS)
def test_what_is_printed_imports_again_unchanged(name):
    result = imported(name)
    printed = "\n".join(toml_lines(rule_set(result.rules), result.combatants))
    assert tomllib.loads(printed)["combatants"] == list(result.combatants)
    assert typed(printed).combatants == result.combatants


@pytest.mark.parametrize("name", ["melee", "firefight"])
def test_a_party_that_has_fought_imports_as_it_stands(name):
    def party(game):
        return plain(game.projection("gm").party())

    game = Game(example(name)).play_out(rounds=3)
    assert any(sheet.get("wounds") for sheet in party(game))
    result = typed(json.dumps({"rules": game.rules.name, "combatants": party(game)}))
    assert result.warnings == ()
    printed = tomllib.loads("\n".join(toml_lines(rule_set(result.rules), result.combatants)))
    assert party(Game(printed | {"start": False})) == party(game)


def test_a_name_stays_text_in_toml():
    name = 'Bo "\\" \x1b[2J\n[[combatants]] \u202e'
    lines = toml_lines(rule_set("fight"), [{"name": name}])
    assert all(line.isprintable() for line in lines)
    assert tomllib.loads("\n".join(lines))["combatants"] == [{"name": name}]


def test_a_search_takes_the_names_that_hold_its_words():
    assert [sheet["id"] for sheet in imported("adversaries.json", search="senora HARBOR").combatants] == [
        "harbor-master-senora-ruiz"
    ]
    assert "There are: Dock wardens" in refusal(imported, "adversaries.json", search="dragon")


def test_a_weapon_list_alone_says_where_it_belongs():
    result = imported("weapons.json")
    assert result.combatants == ()
    assert warned(result, "weapon list")


def test_files_for_two_games_are_not_mixed():
    assert "charred.json is for fight and crew.csv is for structured" in refusal(imported, "charred.json", "crew.csv")


@pytest.mark.parametrize("content", ["Dear diary,", '{"hit points": 9}', "[]", "<html><p>Hi</p></html>", "a,b\n1,2"])
def test_a_file_of_no_known_kind_gets_the_known_ones(content):
    message = refusal(typed, content)
    for kind in ("Charred", "Foundry", "OggDude", "Emporium", "SW Adversaries", "GenesysRef", "CSV"):
        assert kind in message


@pytest.mark.parametrize(
    "doctype", ['<!ENTITY name "Zoe">', '<!ENTITY name SYSTEM "name.txt">', '<!ENTITY % name SYSTEM "name.dtd">']
)
def test_xml_entities_are_refused(doctype):
    content = text("oggdude.xml").replace("<Character ", f"<!DOCTYPE Character [{doctype}]><Character ")
    assert "entities" in refusal(typed, content.replace("Zoë", "&name;"))


REFUSED = {
    "empty": lambda: b" \n",
    "workbook": lambda: b"PK\x03\x04" + bytes(20),
    "not a text file": lambda: b"MZ\x01\x02\x00\x03" * 10,
    "Save the file as UTF-8": lambda: text("crew.csv").encode("utf-16")[:-1],
    "larger than the limit of 16 MB": lambda: b" " * (16 * 2**20 + 1),
    "nested more than 64": lambda: b"[" * 100_000,
    "more than 64 levels": lambda: b"<a>" * 100_000 + b"</a>" * 100_000,
    "more than 500,000 values": lambda: b"[" + b"{}," * 300_000 + b"{}]",
    "20,000 rows": lambda: text("crew.csv") + "x\n" * 20_000,
    "takes 2,000 at most": lambda: text("crew.csv") + "Ada,,,2,2,2,2,2,2\n" * 2000,
    "not valid JSON": lambda: text("charred.json")[:-40],
    "not valid XML": lambda: text("oggdude.xml")[:-40],
    "not valid TOML": lambda: "name = [\n",
    "number that is too long": lambda: '{"a": ' + "9" * 5000 + "}",
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_file_that_cannot_be_read_gets_the_cause(cause):
    assert cause in refusal(typed, REFUSED[cause]())


def places(value):
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    for key in keys:
        yield value, key
        yield from places(value[key])


@pytest.mark.parametrize("name", [name for name in NAMES if name.endswith(".json")])
def test_a_value_of_the_wrong_kind_is_refused_or_imported_and_never_a_crash(name):
    rng = Random(name)
    odd = [None, "", "x", -1, 10**30, 2.5, float("nan"), True, [], [[]], [None, 1], {}, {"name": {}}, "é" * 500]
    for _ in range(150):
        document = json.loads(text(name))
        holder, key = rng.choice(list(places(document)))
        holder[key] = rng.choice(odd)
        try:
            result = typed(json.dumps(document))
        except Refusal as refused:
            assert refused.message.startswith("file: ")
        else:
            assert result.combatants or result.warnings


def test_the_command_prints_toml_and_warns_beside_it():
    done = tiltyard("import", FILES / "adversaries.json", FILES / "weapons.json", "--search", "dock")
    assert done.returncode == 0
    assert tomllib.loads(done.stdout)["combatants"][0]["weapons"][0]["name"] == "Service pistol"
    assert '# How many are in the group?\ncount = "?"' in done.stdout
    assert "Dock wardens cannot play until" in done.stderr


def test_the_command_prints_json_alone():
    done = tiltyard("import", "-", "--json", input=text("fighters.csv"), encoding="utf-8")
    printed = json.loads(done.stdout)
    assert [sheet["name"] for sheet in printed["combatants"]] == ["Renée", "Hob"]
    assert (printed["warnings"], done.stderr) == (["Renée: Columns left out: Player."], "")


def test_the_command_exits_2_with_one_line(tmp_path):
    done = tiltyard("import", tmp_path / "lost.csv")
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr == f"tiltyard import: {tmp_path / 'lost.csv'}: There is no such file.\n"


async def test_the_server_imports_what_the_command_does(venue):
    wire = await venue.wire()
    file = {"name": "crew.csv", "data": base64.b64encode(text("crew.csv").encode("utf-16")).decode()}
    reply = await wire.ask({"type": "import", "key": KEY, "files": [file]})
    assert reply["result"]["combatants"] == list(imported("crew.csv").combatants)
