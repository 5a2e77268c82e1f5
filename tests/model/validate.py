"""Usage: validate.py SCHEMA FILE...

Exits with 1 if a file breaks the schema or has a member that it does not describe, and with 77 without jsonschema."""

import json
import sys

try:
    from jsonschema import Draft202012Validator
except ImportError:
    sys.exit(77)


def close_object(node):
    return node | {"additionalProperties": False} if node.get("type") == "object" else node


def main(schema_path, *paths):
    with open(schema_path, encoding="utf-8") as file:
        schema = json.load(file, object_hook=close_object)
    Draft202012Validator.check_schema(schema)
    for path in paths:
        with open(path, encoding="utf-8") as file:
            for error in Draft202012Validator(schema).iter_errors(json.load(file)):
                sys.exit(f"{path}: {error.json_path}: {error.message}")


main(*sys.argv[1:])
