import json
import re
from pathlib import Path

import jsonschema
import pytest

from tests.files.reading import FILES, answered, imported, refusal, typed
from tests.kit import EXAMPLES, Game, example
from tests.live import tiltyard
from tiltyard.domain.files.documents import document_of
from tiltyard.domain.files.encounter import read_encounter

DOCS = Path(__file__).parents[2] / "docs"

DUEL = """\
name = "Café at dawn"
rules = "fight"

[[combatants]]
id = "aldo"
name = "Aldo"
side = "ford"
stats = { will = "B4", perception = "B4", agility = "B4", speed = "B4", power = "B4", forte = "G4" }
skills = { sword = "B4" }
weapons = [{ name = "Sabre", skill = "sword", power = 2, add = 2, va = 0, speed = 3, length = "long" }]
"""
ALLEY = """\
rules = "structured"
slow = true

[[combatants]]
id = "vex"
name = "Vex"
side = "crew"
characteristics = { brawn = 2, agility = 3, intellect = 2, cunning = 3, willpower = 2, presence = 2 }
skills = { ranged_light = 2 }
wound_threshold = 12
melee_defense = 1
weapons = [{ name = "Club", skill = "melee", damage = "+2", critical = 3, range = "engaged" }]
"""


def read(content):
    return read_encounter(document_of(content.encode() if isinstance(content, str) else content))[1]


def changed(content, old, new):
    assert old in content
    return content.replace(old, new)


def as_json(content):
    return json.dumps(document_of(content.encode()), indent=1, ensure_ascii=False)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252"])
@pytest.mark.parametrize("content", [DUEL, as_json(DUEL)], ids=["toml", "json"])
def test_any_ordinary_encoding_reads_the_same(content, encoding):
    setup = read(content.replace("\n", "\r\n").encode(encoding))
    assert setup == read(DUEL)
    assert setup.name == "Café at dawn"


@pytest.mark.parametrize(
    ("content", "old", "new"),
    [
        (DUEL, 'rules = "fight"', 'Rules = "Fight!"'),
        (DUEL, "sword =", "Sword ="),
        (DUEL, '"G4"', '" G 4"'),
        (DUEL, '"long"', '"LONG"'),
        (DUEL, "power = 2", 'Power = "2"'),
        (DUEL, " ", "\xa0"),
        (ALLEY, "ranged_light", '"Ranged (Light)"'),
        (ALLEY, "ranged_light", '"Ranged: Light"'),
        (ALLEY, "wound_threshold = 12", '"Wound Threshold" = 12.0'),
        (ALLEY, "melee_defense", "meleeDefence"),
        (ALLEY, "true", '"yes"'),
        (ALLEY, '"vex"', '"Vex"'),
        (ALLEY, "[[combatants]]", "[combatants]"),
    ],
    ids=lambda value: value[:20],
)
def test_what_has_one_meaning_reads_as_if_typed_cleanly(content, old, new):
    assert read(changed(content, old, new)) == read(content)


def test_a_small_shade_plays_as_a_capital():
    small, capital = (Game(document_of(content.encode())) for content in (DUEL.replace("B4", "b4"), DUEL))
    assert small.view().game == capital.view().game


def test_a_plus_is_kept_where_it_adds_brawn():
    assert read(changed(ALLEY, "slow", "Slow")).combatants[0].weapons[0].damage == "+2"


def test_json_may_have_comments_a_last_comma_and_a_schema():
    content = changed(as_json(DUEL), '"rules": "fight",', '/* the "game" */ "rules": "fight", "$schema": "a//b,]",')
    assert read("// ours\n" + changed(content, '"G4"', '"G4", // tough')) == read(DUEL)


@pytest.mark.parametrize("side", ["Crew ", "crew."])
def test_sides_that_differ_only_in_spelling_are_one(side):
    friend = changed(ALLEY[ALLEY.index("[[") :], "crew", side).replace('"vex"', '"ona"')
    assert [sheet.side for sheet in read(ALLEY + friend).combatants] == ["crew", "crew"]


def test_the_side_that_flees_may_be_spelled_another_way():
    chase = example("chase")
    assert Game(chase | {"fleeing": chase["fleeing"].upper()}).view().game == Game(chase).view().game


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_log_that_was_pasted_and_saved_again_still_verifies(tmp_path, encoding):
    log = Game(example("duel") | {"name": "Café\xa0at dawn"}).journal.export("gm").decode()
    (tmp_path / "log").write_bytes(f"```json\n{log}```\n".replace("\n", "\r\n").encode(encoding))
    assert json.loads(tiltyard("verify", tmp_path / "log", "--json").stdout)["chain"] == "ok"


@pytest.mark.parametrize(
    ("content", "old", "new", "message"),
    [
        (DUEL, "agility", "agilty", "combatants[Aldo].stats.agilty: There is no such field. Did you mean 'agility'?"),
        (DUEL, '"long"', '"lnog"', "weapons[Sabre].length: 'lnog' is not allowed here. Did you mean 'long'?"),
        (DUEL, '"G4"', '"X4"', "combatants[Aldo].stats.forte: 'X4' is not written"),
        (DUEL, 'side = "ford"', "", "combatants[Aldo].side: This field is missing."),
        (DUEL, '"fight"', '"fihgt"', "rules: 'fihgt' is not a rule set. Did you mean 'fight'?"),
        (DUEL, 'rules = "fight"', "", "rules: This field is missing. Choose from: fight, structured."),
        (DUEL, '"ford"', "ford", 'line 7, column 8). Text needs quotes: "ford".'),
        (DUEL, '"ford"', "“ford”", "Use straight quotes"),
        (ALLEY, "brawn = 2", "brawn = 22", "characteristics.brawn: 22 is too high. The most is 10."),
        (ALLEY, "brawn = 2", "brawn = 2.5", "characteristics.brawn: 2.5 is not a whole number."),
        (ALLEY, "= 12", '= "1.000"', "wound_threshold: '1.000' is not a whole number."),
        (ALLEY, "ranged_light = 2", 'ranged_light = 2, "Ranged (Light)" = 3', "are both 'ranged_light'"),
        (as_json(ALLEY), '"slow": true', '"slow": true, "slow": false', "The key 'slow' stands twice"),
        (ALLEY, "slow", ".".join("a" * 5000), "nested more than 64 levels"),
        (ALLEY, "slow", "#" * 2**19, "larger than the limit of 0.5 MB"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_file_gets_its_field_its_problem_and_the_nearest_spelling(content, old, new, message):
    assert message in refusal(read, changed(content, old, new))


def test_the_command_line_names_the_file_too(tmp_path):
    path = tmp_path / "alley.toml"
    path.write_text(changed(ALLEY, "ranged_light", "ranged_lihgt"))
    done = tiltyard("simulate", path)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert all(part in done.stderr for part in (str(path), "skills.ranged_lihgt", "Did you mean 'ranged_light'?"))


@pytest.fixture(scope="module")
def schema():
    published = json.loads((DOCS / "encounter.schema.json").read_text(encoding="utf-8"))
    jsonschema.Draft202012Validator.check_schema(published)
    return jsonschema.Draft202012Validator(published)


def test_the_published_schema_is_current(schema):
    printed = json.loads(tiltyard("schema").stdout)
    assert printed == schema.schema, "Run: python -m tiltyard schema > docs/encounter.schema.json"


def test_the_schema_accepts_every_example_and_import(schema):
    for path in EXAMPLES.glob("*.toml"):
        schema.validate(document_of(path.read_bytes()))
    for path in FILES.iterdir():
        result = imported(path.name)
        schema.validate({"rules": result.rules, "combatants": answered(list(result.combatants))})


@pytest.mark.parametrize(("old", "new"), [("agility", "agilty"), ('"G4"', '"X4"'), ('"fight"', '"structured"')])
def test_the_schema_catches_a_mistake(schema, old, new):
    assert schema.is_valid(document_of(DUEL.encode()))
    assert not schema.is_valid(document_of(changed(DUEL, old, new).encode()))


def test_the_files_in_the_manual_read_as_it_says():
    blocks = re.findall(r"```(toml|csv)\n(.*?)```", (DOCS / "files.md").read_text(encoding="utf-8"), re.DOTALL)
    assert {kind for kind, _ in blocks} == {"toml", "csv"}
    for _, block in blocks:
        result = typed(block)
        assert len(result.combatants) == 2
        assert not [warning for warning in result.warnings if "left out:" in warning or "Mend" in warning]
