import datetime
import json
from decimal import Decimal
from typing import Literal

import pytest
from pydantic import BaseModel

from verifield.model.errors import UsageError
from verifield.options import make_options, parse_schema
from verifield.structure.schema.shape import shape_of
from verifield.structure.schema.source import errors

SCHEMA = {"type": "object", "properties": {"größe": {"type": "number"}}}


def holding(part, **more):
    return {"type": "object", "properties": {"a": part}, **more}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("saved", [SCHEMA, {"type": "json_schema", "json_schema": {"name": "x", "schema": SCHEMA}}])
def test_a_file_as_people_save_it_gives_the_same_options(tmp_path, encoding, saved):
    text = json.dumps(saved, ensure_ascii=False, indent=2)
    (tmp_path / "s.json").write_text(text, encoding=encoding, newline="\r\n")
    assert make_options(schema=tmp_path / "s.json") == make_options(schema=SCHEMA)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'{\n"type": "object",\n}', "isn't JSON at line"),
        (b"", "isn't JSON at line 1"),
        ('{"title": "größe"}'.encode("cp1252"), "Save it as UTF-8"),
        (b"[" * 100_000, "nested too deeply"),
        (b"[]", "must be a JSON object"),
        (b'{"properties": {"a": {}, "a": {}}}', "'a' twice"),
        (b'{"properties": {"a": {"maximum": NaN}}}', "finite numbers"),
        (None, "No such file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_names_its_cause(tmp_path, content, message):
    if content is not None:
        (tmp_path / "s.json").write_bytes(content)
    with pytest.raises(UsageError, match=message):
        make_options(schema=str(tmp_path / "s.json"))


def test_a_pydantic_model_keeps_its_types():
    class Line(BaseModel):
        price: Decimal
        group: Literal["food", "other"] | None = None

    class Bill(BaseModel):
        day: datetime.date
        lines: list[Line]

    schema = make_options(schema=Bill).json_schema
    assert [value.kind for value in shape_of(schema).values()] == ["date", "decimal", "choice"]
    data = {"day": "2026-03-14", "lines": [{"price": "1.50", "group": None}]}
    assert not list(errors(schema, data)) and Bill.model_validate(data).lines[0].price == Decimal("1.50")


def nested(depth):
    return holding(nested(depth - 1)) if depth else {"type": "string"}


DOUBLING = {f"d{n}": {"allOf": [{"$ref": f"#/$defs/d{n + 1}"}] * 3} for n in range(12)} | {"d12": {}}


@pytest.mark.parametrize(
    ("schema", "message"),
    [
        ({"total": "number"}, "names no values"),
        (holding({"type": "float"}), "wrong at /properties/a/type"),
        (holding({"$ref": "other.json#/a"}), "Nothing is ever fetched"),
        (holding({"$ref": "#/$defs/none"}), "isn't in it"),
        (holding({"$ref": "#/title"}, title="x"), "isn't in it"),
        (holding({"$ref": "#"}), "refers to itself"),
        (holding({"$ref": "#/$defs/d0"}, **{"$defs": DOUBLING}), "more than 4,000 parts"),
        (holding({"enum": list(range(2001))}), "list of more than 2,000"),
        ({"properties": {f"a{n}": {"pattern": f"{n}"} for n in range(51)}}, "more than 50 different"),
        (
            {"properties": {f"a{n}": {"$ref": "#/$defs/d"} for n in range(11)}, "$defs": {"d": {"title": "x" * 10**5}}},
            "more than 1,048,576 bytes once",
        ),
        (nested(33), "more than 32 deep"),
        (holding({"description": "x" * 300_000}), "over the limit"),
        ({"properties": {f"a{n}": {} for n in range(501)}}, "more than 500"),
        (holding({"pattern": "(?=a)b"}), "looks ahead"),
        (holding({"pattern": "((a{999}){999}){999}"}), "huge"),
        (holding({}, patternProperties={"(a+)+$": {}}), "patternProperties"),
        (holding({"type": "object"}), "no properties for the object at /a"),
        (holding({}, required=["b"]), "requires /b"),
        (int, "Pydantic model"),
    ],
)
def test_a_schema_that_cant_be_used_is_refused(schema, message):
    with pytest.raises(UsageError, match=message):
        make_options(schema=schema)


def test_a_pattern_that_would_backtrack_without_end_is_just_a_pattern():
    schema = make_options(schema=holding({"pattern": "^(a+)+$"})).json_schema
    assert [error.validator for error in errors(schema, {"a": "a" * 5000 + "!"})] == ["pattern"]


def test_older_drafts_and_openapi_are_understood():
    money = {"type": "number", "minimum": 0, "exclusiveMinimum": True, "nullable": True}
    draft = {"$schema": "http://json-schema.org/draft-04/schema#", "definitions": {"money": money}}
    schema = make_options(schema=holding({"$ref": "#/definitions/money"}, **draft)).json_schema
    assert (shape_of(schema).properties["a"].kind, shape_of(schema).properties["a"].nullable) == ("number", True)
    assert [bool(list(errors(schema, {"a": value}))) for value in (None, 1, 0)] == [False, False, True]


def test_a_locale_is_checked_and_spelled_one_way():
    assert make_options(locale="de-de") == make_options(locale="de_DE.UTF-8")
    with pytest.raises(UsageError):
        make_options(locale="klingon")


def test_a_schema_at_its_limits_is_taken():
    values = {f"a{n}": {"type": "string", "pattern": f"{n % 50}"} for n in range(498)}
    schema = {"properties": values | {"choice": {"enum": list(range(2000))}, "deep": nested(30)}}
    assert make_options(schema=schema).json_schema == schema


def test_a_schema_sent_as_text_is_read_as_a_file_is():
    assert parse_schema(json.dumps(SCHEMA).encode("utf-8-sig")) == SCHEMA
    with pytest.raises(UsageError, match="'a' twice"):
        parse_schema(b'{"a": {}, "a": {}}')
