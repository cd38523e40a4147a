"""The action matrix. `tiltyard lookup` starts from here, so this imports nothing."""

NO_EFFECT = "—"

_SOURCE = """
              | strike    | great_strike | avoid   | block     | counterstrike | beat
strike        | Ob 1      | Ob 1         | vs Spd  | vs Skill  | vs+ Skill     | Ob 1
great_strike  | Ob 1      | Ob 1         | vs Spd  | Ob 1      | vs Skill      | Ob 1
avoid         | vs Skill  | vs Skill     | —       | —         | —             | vs Skill
block         | vs Skill  | —            | —       | —         | —             | vs Skill
counterstrike | vs+ Skill | vs+ Skill    | —       | —         | —             | vs+ Skill
beat          | ½ Skill   | ½ Skill      | vs Spd  | vs Skill  | vs+ Skill     | vs Skill
disarm        | Skill     | Skill        | +vs Spd | +vs Skill | +vs+ Skill    | +vs Skill
feint         | —         | —            | —       | Ob 1      | Ob 1          | vs Skill
charge        | ½ For     | ½ For        | vs Spd  | ½ Spd     | ½ Spd         | ½ Spd
lock          | ½ Pow     | ½ Pow        | vs Spd  | vs Skill  | vs+ Skill     | ½ Pow
push          | ½ Spd     | ½ Spd        | vs Spd  | vs Skill  | vs+ Skill     | ½ Spd
throw         | ½ Spd     | ½ Spd        | vs Spd  | vs Skill  | vs+ Skill     | ½ Agi

              | disarm     | feint    | charge  | lock    | push    | throw
strike        | Ob 1       | Ob 1     | Ob 1    | Ob 1    | Ob 1    | Ob 1
great_strike  | Ob 1       | Ob 1     | Ob 1    | Ob 1    | Ob 1    | Ob 1
avoid         | +vs Skill  | —        | vs Pow  | vs Pow  | vs Pow  | vs Skill
block         | +vs Skill  | —        | —       | vs Pow  | vs Pow  | vs Skill
counterstrike | +vs+ Skill | —        | —       | vs Pow  | vs Pow  | vs+ Skill
beat          | +vs Skill  | vs Skill | ½ Skill | ½ Skill | ½ Skill | ½ Skill
disarm        | vs Skill   | Skill    | Skill   | Skill   | Skill   | Skill
feint         | vs Skill   | vs Skill | —       | —       | —       | —
charge        | ½ For      | ½ For    | vs Pow  | ½ For   | vs Pow  | vs Skill
lock          | vs Skill   | ½ Pow    | ½ Pow   | vs Pow  | ½ Pow   | ½ Pow
push          | ½ Pow      | ½ Spd    | vs Pow  | ½ Spd   | vs Pow  | vs Skill
throw         | ½ Agi      | ½ Spd    | vs Pow  | vs Pow  | vs Pow  | vs Skill
"""

_BEYOND_SOURCE = """
              | nothing | physical_action | assess  | hesitating | running
strike        | Ob 1    | Ob 1            | Ob 1    | Ob 1       | ½ Spd
great_strike  | Ob 1    | Ob 1            | Ob 1    | Ob 1       | ½ Spd
avoid         | —       | —               | —       | —          | —
block         | —       | —               | —       | —          | —
counterstrike | —       | —               | —       | —          | —
beat          | ½ Skill | ½ Skill         | ½ Skill | Ob 1       | Ob 1
disarm        | Skill   | Skill           | Skill   | Ob 1       | ½ Skill
feint         | —       | —               | —       | —          | —
charge        | ½ For   | ½ Spd           | ½ Spd   | Ob 1       | vs Spd
lock          | ½ Pow   | ½ Pow           | ½ Pow   | Ob 1       | vs Agi
push          | ½ Spd   | ½ Spd           | ½ Pow   | Ob 1       | vs Spd
throw         | ½ Spd   | ½ Spd           | ½ Spd   | Ob 1       | vs Spd
"""


def _read(text: str) -> dict[tuple[str, str], str]:
    cells = {}
    for table in text.strip("\n").split("\n\n"):
        (_, *columns), *rows = ([cell.strip() for cell in line.split("|")] for line in table.split("\n"))
        for row, *entries in rows:
            cells.update({(row, column): cell for column, cell in zip(columns, entries, strict=True)})
    return cells


SOURCE = _read(_SOURCE)
CELLS = SOURCE | _read(_BEYOND_SOURCE)
"""By the row of the one who acts, and the column of the foe's action."""
PUBLISHED = {("disarm", "disarm"): "Skill", ("disarm", "feint"): "vs Skill"}
ROWS = tuple(dict.fromkeys(row for row, _ in CELLS))
COLUMNS = tuple(dict.fromkeys(column for _, column in CELLS))

COUNTS_AS = {
    "block_and_strike": "block",
    "wait": "nothing",
    "get_up": "nothing",
    "draw_weapon": "physical_action",
    "command": "physical_action",
    "intimidate": "physical_action",
    "disengage": "physical_action",
    "change_stance": "physical_action",
}
"""The column of each action that has none of its own."""

ABILITIES = {"Skill": "weapon skill", "Spd": "speed", "Pow": "power", "For": "forte", "Agi": "agility"}


def meaning(cell: str) -> str:
    if cell == NO_EFFECT:
        return "no effect, and no roll"
    form, _, last = cell.rpartition(" ")
    if form == "Ob":
        return f"a standard test at Ob {last}"
    ability = ABILITIES[last] if last == "Skill" else ABILITIES[last].title()
    if "vs" not in form:
        return f"a standard test, with {'half ' if form else ''}the foe's {ability} as the obstacle"
    disarm = "; a Disarm must win by its foe's weapon skill" if form.startswith("+") else ""
    split = "; a Counterstrike splits its pool" if form.endswith("+") else ""
    return f"a versus test against the foe's {ability}{disarm}{split}"


def lookup(you: str, them: str, published: bool = False) -> dict[str, str]:
    """One action's cell against another, in words too. Both are among `COLUMNS` or `COUNTS_AS`."""
    cells = CELLS | PUBLISHED if published else CELLS
    column = COUNTS_AS.get(them, them)
    cell = cells.get(("strike" if you == "block_and_strike" else you, column))
    if cell is None:
        return {"action": you, "cell": NO_EFFECT, "meaning": "the matrix has no row for it: the foe's action is no bar"}
    found = {"action": you, "cell": cell, "meaning": meaning(cell)}
    return {**found, "defence": cells["block", column]} if you == "block_and_strike" else found
