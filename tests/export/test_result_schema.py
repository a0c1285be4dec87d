import json

import pytest
from jsonschema import Draft202012Validator

import verifield
from tests.conftest import ROOT
from tests.export import results
from verifield.export.result_schema import result_schema

PUBLISHED = json.loads((ROOT / "docs/schemas/result.json").read_text())


def test_the_published_schema_is_current():
    assert json.loads(result_schema()) == PUBLISHED, (
        "Run: python -m verifield.export.result_schema > docs/schemas/result.json"
    )


def real_result():
    return verifield.extract(ROOT / "samples/statement.pdf", processes=1)


@pytest.mark.parametrize("make", [real_result, results.invoice, results.failure])
def test_results_validate(make):
    validator, result = Draft202012Validator(PUBLISHED), json.loads(make().to_bytes())
    validator.validate(result)
    assert not validator.is_valid(result | {"status": "fine"})
