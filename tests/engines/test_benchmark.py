from benchmarks.speed import run_library
from tests.pipeline.running import letter, texts


def test_the_speed_benchmark_reports_what_modal_costs(cloud, tmp_path, capsys):
    scan, warm_up = (letter(tmp_path / f"{word}.pdf", f"Hello {word}", scanned=True) for word in ("there", "again"))
    _, (result,) = run_library("modal", [scan], warm_up)

    assert texts(result) == ["Hello there"]
    assert float(capsys.readouterr().out.removeprefix("Modal: $").removesuffix(" per 1,000 pages\n")) > 0
