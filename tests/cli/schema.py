"""The published JSON Schema, made strict: it fails on a member that it does not describe."""

import json

import jsonschema

from harness import PROJECT

SCHEMA = json.loads((PROJECT / "docs/hivemend.schema.json").read_text())


def _closed(node):
    if isinstance(node, list):
        return list(map(_closed, node))
    if not isinstance(node, dict):
        return node
    return {key: _closed(value) for key, value in node.items()} | (
        {"additionalProperties": False} if "properties" in node else {}
    )


_STRICT = _closed(SCHEMA["$defs"])


def violations(entry, value):
    validator = jsonschema.Draft202012Validator({"$defs": _STRICT, "$ref": f"#/$defs/{entry}"})
    return [f"{error.json_path}: {error.message[:200]}" for error in validator.iter_errors(value)]
