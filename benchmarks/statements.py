"""python -m benchmarks.statements FOLDER: generates statements, extracts them with no LLM, and prints the figures.

FOLDER gets `truth/`, `results/` and a store, so that a second run reads no page again.
"""

import argparse
import json
from collections import Counter
from pathlib import Path
from typing import Any

import verifield
from benchmarks.generate import HELD_OUT, LAYOUTS, QUALITIES, statement
from verifield.model.result import Result

SETS = {"original": LAYOUTS, "held-out": HELD_OUT, "all": LAYOUTS | HELD_OUT}


def score(result: Result, truth: dict[str, Any]) -> Counter[str]:
    data = result.data or {}
    account, rows = (data.get("accounts") or [{}])[0], data.get("transactions") or []
    wanted = Counter((row["date"], row["amount"], row.get("balance")) for row in truth["transactions"])
    right = (wanted & Counter((row["date"], row["amount"], row["balance"]) for row in rows)).total()
    ends = [key for key in truth if key != "transactions"]
    is_right = right == wanted.total() == len(rows) and all(
        "".join(str(account.get(key)).split()) == "".join(truth[key].split()) for key in ends
    )
    is_accepted = result.status == "accepted"
    return Counter(
        documents=1,
        right=is_right,
        accepted=is_accepted,
        acceptedButWrong=is_accepted and not is_right,
        rows=wanted.total(),
        rowsReturned=len(rows),
        rowsRight=right,
    )


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.statements", description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--layouts", choices=SETS, default="all")
    parser.add_argument("--quality", choices=["digital", *QUALITIES], default="digital")
    parser.add_argument("--count", type=int, default=3, help="statements of each layout")
    parser.add_argument("--pages", type=int, default=2)
    options = parser.parse_args(arguments)
    truths = {}
    for name, layout in SETS[options.layouts].items():
        for seed in range(options.count):
            document = statement(layout, seed, pages=options.pages)
            document = document if options.quality == "digital" else document.scanned(options.quality)
            truths[document.save(options.folder / "truth", f"{name}-{seed:03}")] = document.data
    results = options.folder / "results"
    results.mkdir(exist_ok=True)
    totals: Counter[str] = Counter()
    for path, result in verifield.extract_many(truths, store=str(options.folder / "store")):
        (results / f"{path.stem}.json").write_bytes(result.to_bytes())
        figures = score(result, truths[path])
        totals.update(figures)
        if not figures["right"] or not figures["accepted"]:
            print(f"{path.stem}: {figures['rowsRight']} of {figures['rows']} rows, {result.status}.", *result.reasons)
    print(json.dumps({name: int(count) for name, count in totals.items()}))


if __name__ == "__main__":
    main()
