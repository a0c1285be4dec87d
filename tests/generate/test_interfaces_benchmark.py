import re
import subprocess
import sys

import pymupdf

import verifield
from benchmarks.generate import dense, statement
from benchmarks.generate.photo import photograph
from benchmarks.rig.fleet import ROOT


def test_the_benchmark_takes_documents_through_every_interface():
    arguments = ["--kinds", "digital", "--pages", "--files", "2"]
    run = subprocess.run(
        [sys.executable, "-m", "benchmarks.interfaces", *arguments],
        cwd=ROOT,
        capture_output=True,
        text=True,
        check=False,
    )
    assert run.returncode == 0, run.stderr
    assert re.search(r"\| 2 files, digital slips (\| [\d.]+ / [\d.]+ / [\d.]+ s, [\d,]+ MB ){4}\|", run.stdout)


def test_a_photographed_statement_gives_its_rows(tmp_path):
    document = statement(dense(0), 3, rows=12)
    (photo := tmp_path / "photo.jpg").write_bytes(photograph(pymupdf.open(stream=document.pdf)[0], seed=3))
    rows = verifield.extract(photo).data["transactions"]
    assert [row["amount"] for row in rows] == [row["amount"] for row in document.data["transactions"]]
