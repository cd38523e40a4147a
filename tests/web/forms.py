"""Shows that each field of a form changes what its label says, and nothing else.

    check_form(
        gm,
        [
            Case("Dice", 2, {"fighters.aldo.modifiers.0": Having(dice=2)}, given={"Name": "Higher ground"}),
            Case("Lasts", "Until lifted", {"fighters.aldo.modifiers.0": Having(lasting=True)}, given={"Name": "Mud"}),
            ...
        ],
        start=lambda: gm.tap("Rulings", "Add a modifier"),
        submit=lambda: gm.finish("Add a modifier"),
        read=lambda: club.state(token)["view"]["game"],
        reset=rewind_past_the_page,
    )

A field inside named groups has their names before its own, as "Weapon 2 > Skill". The end of a label is enough
wherever only one field has it. Of two fields with one whole label, the second is "Skill #2".
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fnmatch import fnmatchcase

from playwright.sync_api import expect

# Opens every fold, marks each field with its label, and lists them. Fields that are disabled are left out.
_FIELDS = """(root) => {
    for (const fold of root.querySelectorAll("details")) fold.open = true;
    for (const marked of document.querySelectorAll("[data-field]")) delete marked.dataset.field;
    const GROUP = "[role=group], [role=radiogroup], fieldset";
    const textOf = (node) => {
        const copy = node.cloneNode(true);
        for (const aside of copy.querySelectorAll(".hint, select, textarea")) aside.remove();
        return copy.textContent.replace(/\\s+/g, " ").trim();
    };
    const nameOf = (node) =>
        node.getAttribute("aria-label") ?? textOf(node.labels?.[0] ?? node.querySelector("legend") ?? node);
    const groupOf = (node) => {
        const group = node.parentElement.closest(GROUP);
        return group && group !== root && root.contains(group) ? group : null;
    };
    const labelOf = (node) => (groupOf(node) ? `${labelOf(groupOf(node))} > ${nameOf(node)}` : nameOf(node));
    const isOn = (node) => node.checked ?? node.getAttribute("aria-pressed") === "true";
    const picksOf = (group) =>
        [...group.querySelectorAll("[aria-pressed], [type=radio]")].filter((pick) => groupOf(pick) === group);
    const isPicker = (group) =>
        picksOf(group).length > 0 && !group.querySelector(`${GROUP}, select, textarea, input:not([type=radio])`);

    function describe(node) {
        if (node.matches(".stepper")) return { kind: "stepper", value: Number(node.querySelector("output").value) };
        if (node.matches(GROUP)) {
            if (!isPicker(node)) return null;
            const [options, value] = [picksOf(node).map(nameOf), picksOf(node).filter(isOn).map(nameOf)];
            return { kind: "picker", options, value };
        }
        if (node.matches("select")) {
            const options = [...node.options].map((option) => option.text);
            return { kind: "select", options, value: options[node.selectedIndex] };
        }
        if (!node.matches("[aria-pressed], [type=radio], [type=checkbox]")) return { kind: "text", value: node.value };
        const isPick = !node.matches("[type=checkbox]") && groupOf(node) && isPicker(groupOf(node));
        return isPick ? null : { kind: "toggle", value: isOn(node) };
    }

    const fields = {};
    for (const node of root.querySelectorAll(`input:not([type=file]), textarea, select, [aria-pressed], ${GROUP}`)) {
        const found = node.checkVisibility() && !node.disabled && !node.readOnly && describe(node);
        if (!found) continue;
        let label = labelOf(node);
        for (let copy = 2; label in fields; copy++) label = `${labelOf(node)} #${copy}`;
        node.dataset.field = label;
        fields[label] = found;
    }
    return fields;
}"""


class Form:
    """The fields of the topmost sheet, or of the page, or of the locator `within`."""

    def __init__(self, tab, within=None):
        self.tab, self.within = tab, within

    def fields(self):
        """By label: each one's `kind` and `value`, and the `options` of a select or a picker."""
        return (self.within or self.tab.top).evaluate(_FIELDS)

    def value(self, label):
        fields = self.fields()
        return fields[_whole_label(label, fields)]["value"]

    def set(self, label, value):
        """Takes text or a number, an option's words, True or False, or the list of all that a picker should have on.

        Gives the field's whole label.
        """
        fields = self.fields()
        label = _whole_label(label, fields)
        shown = fields[label]
        quoted = label.replace("\\", "\\\\").replace('"', '\\"')
        control = self.tab.page.locator(f'[data-field="{quoted}"]')
        match shown["kind"]:
            case "text":
                control.fill(str(value))
                self.tab.page.evaluate("document.activeElement.blur()")
            case "select":
                assert value in shown["options"], f"{label} offers {shown['options']}, and not {value!r}"
                control.select_option(label=value)
            case "toggle":
                if shown["value"] != value:
                    self.tab.tap(control)
            case "stepper":
                self._step(control, shown["value"], value)
            case "picker":
                self._pick(control, label, shown, value)
        return label

    def fill(self, values):
        for label, value in values.items():
            self.set(label, value)

    def _step(self, stepper, start, end):
        step = 1 if end > start else -1
        for reached in range(start + step, end + step, step):
            self.tab.tap(stepper.get_by_role("button").nth(1 if step > 0 else 0))
            expect(stepper.locator("output")).to_have_text(str(reached))

    def _pick(self, picker, label, shown, value):
        options, on = shown["options"], shown["value"]
        wanted = [value] if isinstance(value, str) else value
        assert set(wanted) <= set(options), f"{label} offers {options}, and not {value!r}"
        unwanted = [] if isinstance(value, str) else [option for option in on if option not in wanted]
        for option in unwanted + [option for option in wanted if option not in on]:
            self.tab.tap(picker.locator("[aria-pressed], [type=radio]").nth(options.index(option)))


def _whole_label(label, fields):
    found = [label] if label in fields else [whole for whole in fields if whole.endswith(f" > {label}")]
    assert len(found) == 1, f"{len(found)} fields are labelled {label!r}, among {list(fields)}"
    return found[0]


def changes(before, after, ignore=()):
    """The new values by path, as {"fighters.aldo.stance": "defensive"}. What has gone is None.

    A list of plain values counts as one value. `ignore` has paths, in which * stands for anything.
    """

    def walk(old, new, path):
        if old == new or any(fnmatchcase(path, pattern) for pattern in ignore):
            return
        if _has_parts(old, new):
            old, new = (each if isinstance(each, dict) else dict(enumerate(each)) for each in (old, new))
            for key in old | new:
                yield from walk(old.get(key), new.get(key), f"{path}.{key}" if path else str(key))
        else:
            yield path, new

    return dict(walk(before, after, ""))


def _has_parts(old, new):
    if isinstance(old, list) and isinstance(new, list):
        return any(isinstance(item, dict | list) for item in old + new)
    return isinstance(old, dict) and isinstance(new, dict)


class Having:
    """Equal to any table that has these values, for something new whose other fields are beside the point."""

    def __init__(self, **values):
        self.values = values

    def __eq__(self, other):
        return isinstance(other, dict) and all(value == other.get(key) for key, value in self.values.items())

    def __repr__(self):
        return f"Having({self.values})"


@dataclass(frozen=True)
class Case:
    """Setting this field to this value makes exactly these changes. The fields in `given` are set first."""

    label: str
    value: object
    changes: Mapping[str, object]
    given: Mapping[str, object] = field(default_factory=dict)


def check_form(tab, cases, *, read, start=None, submit=None, reset=None, within=None, ignore=(), elsewhere=()):
    """Plays each case in turn on one page, and fails with every wrong case and every field that has no case.

    `start` opens the form and `submit` sends it. Each must wait until that is done. `read` gives the state or the
    document, before and after. With no `submit`, the form edits its document in place, and `given` is no part of the
    changes. With no `reset`, each case starts from where the last one ended. `elsewhere` has the labels that
    another test covers, in which * stands for anything.
    """
    form = Form(tab, within)
    faults, shown, covered = [], {}, set()
    for case in cases:
        if start:
            start()
        shown |= form.fields()
        form.fill(case.given)
        before = read()
        shown |= form.fields()
        covered.add(form.set(case.label, case.value))
        if submit:
            shown |= form.fields()
            submit()
        made = changes(before, read(), ignore)
        if case.changes != made:
            faults.append(f"{case.label} = {case.value!r}\n    should change {case.changes}\n    but changed   {made}")
        if reset:
            reset()
    lacking = [label for label in shown if label not in covered and not any(fnmatchcase(label, e) for e in elsewhere)]
    if lacking:
        faults.append(f"These fields have no case: {lacking}")
    assert not faults, "\n".join(faults)
