from benchmarks import chaos


def test_a_short_run_loses_and_changes_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(chaos, "SLACK", 10)  # on a loaded machine, storing a reply can take that long
    report = chaos.run(tmp_path, documents=24, rounds=1, outage=2, weed=None, lease_seconds=6)
    assert report.passed, report
    assert report.calls >= report.pages and report.calls_throttled and report.faults["doubled_message"]
