import json
import shutil
from xml.etree import ElementTree

import numpy as np
import pytest

from tests.pipeline.running import SAMPLES, run
from tests.verify.pages import block, page_of
from verifield.evaluate.figures import Rate
from verifield.evaluate.fit import fit_risk
from verifield.evaluate.lines import places
from verifield.evaluate.truth import Truth, TruthLine
from verifield.evaluate.values import value_verdicts
from verifield.model.errors import UsageError


def test_the_command_reports_what_was_wrong_and_accepted(tmp_path):
    shutil.copy(SAMPLES / "statement.pdf", tmp_path)
    truth = json.loads((SAMPLES / "statement.truth.json").read_text())
    next(line for line in truth["lines"] if line["text"] == "23.38")["text"] = "23.88"
    truth["data"]["closingBalance"] = "1.00"
    (tmp_path / "statement.truth.json").write_text(json.dumps(truth), encoding="utf-8-sig")

    done = run("evaluate", tmp_path, "--out", tmp_path / "out")
    report = json.loads((tmp_path / "out" / "evaluation.json").read_text())

    assert done.returncode == 0
    assert "amounts wrong and accepted" in done.stdout
    counts = {name: rate["count"] for name, rate in report["rates"].items()}
    assert (counts["amountsWrongAndAccepted"], counts["acceptedDocumentsWrong"], counts["blocksFlagged"]) == (1, 1, 0)
    assert counts["linesExact"] == len(truth["lines"]) - 1
    assert [mistake.get("read") or mistake["value"] for mistake in report["mistakes"]] == ["23.38", "closingBalance"]
    for plot in ("calibration.svg", "effort.svg"):
        assert len(ElementTree.parse(tmp_path / "out" / plot).getroot()) > 20


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (None, "NAME.truth.json"),
        ('{"lines": [{"text": "a"}]}', "/lines/0/box"),
        ('{"Data": {}}', "Data, which should be data"),
        ('{"lines": [{"pageNumber": 2, "text": "a", "box": [0, 0, 1, 1]}]}', "/lines/0/pageNumber"),
    ],
)
def test_missing_or_wrong_truth_is_wrong_usage(tmp_path, text, said):
    shutil.copy(SAMPLES / "statement.pdf", tmp_path)
    if text:
        (tmp_path / "statement.truth.json").write_text(text)
    done = run("evaluate", tmp_path, "--out", tmp_path / "out")
    assert done.returncode == 2
    assert said in done.stderr


def test_splitting_a_line_costs_nothing_and_a_flag_is_no_silent_error():
    page = page_of(block(1, "Total", 0, 0), block(2, "12.50", 30, 0), block(3, "9.90", 0, 50, 0.5))
    labelled = [("TOTAL 12.50", 0, 55), ("9.00", 50, 20), ("7.00", 100, 20)]
    lines = [TruthLine(text=text, box=(0, y / 792, width / 612, (y + 10) / 792)) for text, y, width in labelled]
    found = [(place.is_exact, place.wrong_amounts, place.is_wrong_and_accepted) for place in places([page], lines)]
    assert found == [(True, 0, False), (False, 1, False), (False, 1, True)]


def test_values_and_rows():
    truth = Truth(data={"total": "12.5", "number": "007", "transactions": [{"amount": "1.00"}, {"amount": "1.00"}]})
    data = {"total": "12.50", "number": "7", "transactions": [{"amount": "1.00", "date": None}] * 3}
    rows = [("transactions", is_right) for is_right in (True, True, False)]
    assert list(value_verdicts(data, truth)) == [("total", True), ("number", False), *rows]


def test_no_error_in_a_few_still_leaves_a_wide_interval():
    rate = Rate.of(0, 100)
    assert (rate.low, rate.high) == (0, pytest.approx(0.037, abs=0.001))


def test_fitting_finds_the_law_behind_the_examples():
    chance = np.random.default_rng(0)
    doubts = chance.random(5000)
    is_right = chance.random(5000) > 1 / (1 + np.exp(4 - 5 * doubts))
    model = fit_risk([[({"doubt": doubt}, right) for doubt, right in zip(doubts, is_right, strict=True)]])
    assert (model.intercept, model.weights["doubt"]) == pytest.approx((-4, 5), abs=0.35)
    assert model.confidence({"doubt": 0.8}) == pytest.approx(0.5, abs=0.03)


def test_too_few_mistakes_cant_be_fitted():
    with pytest.raises(UsageError, match="Label more"):
        fit_risk([[({"doubt": 0.0}, True)] * 1000])
