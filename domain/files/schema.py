"""The JSON Schema of an encounter file, made from the rule sets' own types."""

import json
from typing import Any

import msgspec

from tiltyard.domain.engine.core.refusal import BrokenRule
from tiltyard.domain.engine.registry import rule_set, rule_set_names
from tiltyard.domain.files.encounter import SCHEMA_KEY


def encounter_schema() -> dict[str, Any]:
    """It describes the clean spelling. The reader itself forgives more."""
    definitions: dict[str, Any] = {}
    branches = []
    for name in rule_set_names():
        try:
            rules = rule_set(name)
        except BrokenRule:
            # A file that names it is told why when it is read.
            continue
        # Each rule set has its own Sheet and Options, so its names get a prefix.
        (root,), parts = msgspec.json.schema_components([rules.setup], ref_template=f"#/$defs/{name}.{{name}}")
        definitions |= {f"{name}.{title}": part for title, part in parts.items()}
        setup = definitions[root["$ref"].removeprefix("#/$defs/")]
        setup["properties"] |= {"rules": {"const": name}, SCHEMA_KEY: {"type": "string"}}
        branches.append({"if": {"properties": {"rules": {"const": name}}, "required": ["rules"]}, "then": root})
    schema = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Tiltyard encounter",
        "type": "object",
        "properties": {"rules": {"enum": list(rule_set_names())}},
        "required": ["rules"],
        "allOf": branches,
        "$defs": definitions,
    }
    # Only Python's `$` needs a lookahead to refuse a last line break, and some editors cannot read one.
    portable: dict[str, Any] = json.loads(msgspec.json.encode(schema).replace(rb"$(?!\\n)", b"$"))
    return portable
