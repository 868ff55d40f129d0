"""Write what the page knows of the API, from the OpenAPI description. Run it after any change to a schema."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from descent_explorer.web.app import create_app

Schema = dict[str, Any]

SCRIPTS = Path(__file__).resolve().parents[1] / "static" / "js"
HEADING = "// Written by scripts/generate_page_types.py. Do not edit.\n// deno-fmt-ignore-file\n"
PREFIX = "/api/v1/"
SIMPLE_TYPES = {"integer": "number", "number": "number", "string": "string", "boolean": "boolean", "null": "null"}


def name_of(reference: str) -> str:
    return re.sub(r"\W", "", reference.rpartition("/")[2])


def options_of(schema: Schema) -> list[Schema]:
    options: list[Schema] = schema.get("anyOf") or schema.get("oneOf") or []
    return options


def choices_of(schema: Schema) -> list[Any]:
    return [schema["const"]] if "const" in schema else list(schema.get("enum", []))


def items_of(schema: Schema) -> Schema:
    """The API's tuples hold one type, so they count as lists."""
    items: Schema = schema.get("items") or schema.get("prefixItems", [{}])[0]
    return items


def values_of(schema: Schema) -> Schema:
    values = schema.get("additionalProperties")
    return values if isinstance(values, dict) else {}


def type_of(schema: Schema) -> str:
    """A schema as a TypeScript type."""
    if "$ref" in schema:
        return name_of(schema["$ref"])
    if options := options_of(schema):
        union = " | ".join(dict.fromkeys(map(type_of, options)))
        return f"AnyKindOf<{union}>" if "discriminator" in schema else union
    if choices := choices_of(schema):
        return " | ".join(map(json.dumps, choices))
    if schema.get("type") == "array":
        item = type_of(items_of(schema))
        return f"({item})[]" if " | " in item else f"{item}[]"
    if schema.get("type") == "object":
        return f"Record<string, {type_of(values_of(schema))}>"
    return SIMPLE_TYPES.get(schema.get("type", ""), "any")


def declaration(name: str, schema: Schema) -> Iterator[str]:
    if "properties" not in schema:
        yield f"  type {name_of(name)} = {type_of(schema)};"
        return
    yield f"  interface {name_of(name)} {{"
    for field, inner in schema["properties"].items():
        yield f"    {field}{'' if field in schema.get('required', ()) else '?'}: {type_of(inner)};"
    yield "  }"


def endpoint(path: str, operation: Schema) -> str:
    def json_in(message: Schema) -> Schema | None:
        schema: Schema | None = message.get("content", {}).get("application/json", {}).get("schema")
        return schema

    body = json_in(operation.get("requestBody", {}))
    sent = type_of(body) if body else "Blob" if "requestBody" in operation else "undefined"
    answer = type_of(json_in(operation["responses"]["200"]) or {})
    return f'    "{path.removeprefix(PREFIX)}": {{ body: {sent}; answer: {answer} }};'


def types(description: Schema) -> Iterator[str]:
    yield "// deno-lint-ignore-file no-explicit-any\n\ndeclare namespace Api {\n  interface Endpoints {"
    for path, methods in description["paths"].items():
        if path.startswith(PREFIX):
            yield from (endpoint(path, operation) for operation in methods.values())
    yield "  }"
    for name, schema in description["components"]["schemas"].items():
        yield from declaration(name, schema)
    yield "}"


class Fields:
    """Every field of an experiment by its dotted path. Those of all kinds of problem share `problem.`."""

    def __init__(self, description: Schema) -> None:
        self._schemas = description["components"]["schemas"]
        self.by_path: dict[str, dict[str, Any]] = {}
        self._add(
            "", description["paths"][f"{PREFIX}descent"]["post"]["requestBody"]["content"]["application/json"]["schema"]
        )

    def _alternatives(self, schema: Schema) -> list[Schema]:
        if "$ref" in schema:
            return self._alternatives(self._schemas[schema["$ref"].rpartition("/")[2]])
        return [leaf for option in options_of(schema) for leaf in self._alternatives(option)] or [schema]

    def _shapes(self, schema: Schema) -> list[Any]:
        return [self._shape(option) for option in self._alternatives(schema)]

    def _shape(self, schema: Schema) -> Any:
        if schema.get("type") == "array":
            length = {"length": len(schema["prefixItems"])} if "prefixItems" in schema else {}
            return {"list": self._shapes(items_of(schema)), **length}
        if schema.get("type") == "object":
            return {"map": self._shapes(values_of(schema))}
        return "name" if schema.get("type") == "string" and choices_of(schema) else schema.get("type", "any")

    def _add(self, path: str, schema: Schema) -> None:
        for option in self._alternatives(schema):
            for name, inner in option.get("properties", {}).items():
                self._add(f"{path}.{name}".lstrip("."), inner)
            # The page leaves a field out where a program may send null.
            if "properties" in option or option.get("type") == "null":
                continue
            field, shape = self.by_path.setdefault(path, {"shapes": []}), self._shape(option)
            if shape not in field["shapes"]:
                field["shapes"].append(shape)
            if shape == "name":
                field["choices"] = list(dict.fromkeys(field.get("choices", []) + choices_of(option)))
            if not isinstance(schema.get("default"), dict | None):
                field.setdefault("default", schema["default"])


def fields(description: Schema) -> Iterator[str]:
    yield "\n/** @type {Record<string, Field>} Every field of an experiment, by its dotted path. */"
    yield "export const FIELDS = {"
    yield from (f'  "{path}": {json.dumps(field)},' for path, field in Fields(description).by_path.items())
    yield "};"


def generated() -> dict[Path, str]:
    description = create_app().openapi()
    files = {"api/schema.d.ts": types(description), "core/fields.js": fields(description)}
    return {SCRIPTS / name: HEADING + "\n".join(lines) + "\n" for name, lines in files.items()}


if __name__ == "__main__":
    for file, text in generated().items():
        file.write_text(text, encoding="utf-8", newline="\n")
