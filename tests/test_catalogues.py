"""Every language says the same things, with the same values in them."""

import ast
import json
import re

import pytest

from descent_explorer._root import ROOT
from descent_explorer.text.messages import DEFAULT_LANGUAGE, LANGUAGES, LOCALES, catalogue

TOPICS = sorted({"/".join(file.parts[-2:]) for file in LOCALES.glob("*/*/*.json")})
TRANSLATIONS = [lang for lang in LANGUAGES if lang != DEFAULT_LANGUAGE]


def without_repeats(pairs):
    keys = [key for key, _ in pairs]
    assert not {key for key in keys if keys.count(key) > 1}
    return dict(pairs)


def read(lang, topic):
    return json.loads((LOCALES / lang / topic).read_bytes(), object_pairs_hook=without_repeats)


def forms(entry):
    return [entry] if isinstance(entry, str) else list(entry.values())


def placeholders(entry):
    return {name for text in forms(entry) for name in re.findall(r"\{(\w+)\}", text)}


@pytest.mark.parametrize("lang", TRANSLATIONS)
@pytest.mark.parametrize("topic", TOPICS)
def test_a_translation_has_the_same_keys_and_placeholders(lang, topic):
    original, translation = (
        {key: placeholders(entry) for key, entry in read(code, topic).items()} for code in (DEFAULT_LANGUAGE, lang)
    )
    assert translation == original


@pytest.mark.parametrize("lang", LANGUAGES)
@pytest.mark.parametrize("topic", TOPICS)
def test_an_entry_is_a_text_or_a_singular_and_a_plural(lang, topic):
    for key, entry in read(lang, topic).items():
        assert isinstance(entry, str) or entry.keys() == {"one", "other"}, key
        assert all(isinstance(text, str) and text for text in forms(entry)), key


def test_each_refusal_in_the_source_gives_the_values_that_its_text_needs():
    lacking, seen = [], 0
    for file in (ROOT / "app").rglob("*.py"):
        for call in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            match call:
                case ast.Call(func=ast.Name(id=name), args=[ast.Constant(value=str(key)), *_], keywords=given) if (
                    name in ("InputError", "TooLargeError", "say") and all(each.arg for each in given)
                ):
                    entry, seen = catalogue(DEFAULT_LANGUAGE, "api")[key], seen + 1
                    needed = set(
                        re.findall(r"\{(\w+)\}", entry if isinstance(entry, str) else " ".join(entry.values()))
                    )
                    lacking += [(file.name, key, value) for value in needed - {each.arg for each in given}]
    assert seen > 100 and lacking == []
