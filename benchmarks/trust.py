"""python -m benchmarks.trust FOLDER: how many wrong values get through, on documents that the fit never saw.

FOLDER keeps the generated scans and the results. Set VERIFIELD_STORE and VERIFIELD_OCR_ENGINE as usual: a second run
then reads no page again.
"""

import argparse
import random
from collections import Counter
from collections.abc import Mapping
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import numpy as np

import verifield
from benchmarks.generate import HELD_OUT, LAYOUTS, statement
from tests.llm.stand_in import StandIn, reads
from verifield.evaluate.figures import Tally
from verifield.evaluate.fit import fit_risk, gather_examples
from verifield.evaluate.lines import places
from verifield.evaluate.truth import Truth, labelled_documents
from verifield.model.page import Status
from verifield.model.result import Result
from verifield.settings import Settings
from verifield.stages import Services
from verifield.trust.meaning import meaning

FOLDS = 5
RULES_SHARE = 0.11
"""What "accept at 0.95" flags on SROIE's receipts."""
LIE_SHARE = 0.3
# The qualities that each set goes round, its size, and its first seed.
SETS = {
    "fit": (["good", "worn", "fax", "office", "worn", "fax"], 36, 1000),
    "worn": (["worn", "fax"], 100, 5300),
    "clean": (["good"], 26, 3000),
    "good": (["good"], 21, 4500),
}
Results = Mapping[Path, Result]


def scans(folder: Path, name: str, count: int | None = None) -> dict[Path, Truth]:
    """One-page statements of 22 rows, going round the layouts."""
    qualities, size, first_seed = SETS[name]
    layouts = LAYOUTS | HELD_OUT if name == "good" else LAYOUTS
    kinds = islice(zip(cycle(layouts.items()), cycle(qualities)), min(count or size, size))
    files = []
    for seed, ((layout_name, layout), quality) in enumerate(kinds, first_seed):
        files.append(file := folder / name / f"{quality}-{layout_name}-{seed}.pdf")
        if not file.exists():
            statement(layout, seed, rows=22).scanned(quality).save(file.parent, file.stem)
    return labelled_documents(files)


def cross_validated(folder: Path, corpus: dict[Path, Truth], ship: Path | None) -> Results:
    """Each document is rated by a model fitted to the other folds and the generated fitting sets."""
    examples = gather_examples(corpus | scans(folder, "fit") | scans(folder, "clean"), Services(Settings.load()))
    if ship:
        ship.write_text(fit_risk(list(examples.values())).model_dump_json(indent=1) + "\n", encoding="utf-8")
    results: dict[Path, Result] = {}
    for fold in range(FOLDS):
        held_out, model = list(corpus)[fold::FOLDS], folder / f"fold-{fold}.json"
        model.write_bytes(fit_risk([each for file, each in examples.items() if file not in held_out]).to_bytes())
        results |= verifield.extract_many(held_out, risk_model=model)
    return results


def report(title: str, results: Results, truths: Mapping[Path, Truth], folder: Path) -> None:
    tally, first = Tally(), Counter[str]()
    (out := folder / "results" / title).mkdir(parents=True, exist_ok=True)
    for file, result in results.items():
        (out / f"{file.stem}.json").write_bytes(result.to_bytes())
        tally.add(result, truths[file])
        for place in places(result.model_copy(deep=True).pages, truths[file].lines or []):
            wrong_at_last = place.wrong_amounts
            for block in place.blocks:
                block.text = block.readings[0].text
            first.update(misread=place.wrong_amounts, mended=max(0, place.wrong_amounts - wrong_at_last))
    figures = tally.report()
    print(f"\n{title}", *(f"  {name}: {rate}" for name, rate in figures.rates.items()), sep="\n")
    print(f"  calibration error: {figures.calibration_error}")
    print(f"  amounts that OCR misread: {first['misread']}, of which right in the end: {first['mended']}", flush=True)


def flag_least_confident(results: Results, share: float) -> Results:
    copies = {file: result.model_copy(deep=True) for file, result in results.items()}
    blocks = [block for result in copies.values() for block in result.blocks().values()]
    bar = np.quantile([block.confidence for block in blocks], share)
    for block in blocks:
        block.status = Status.NEEDS_REVIEW if block.confidence < bar else Status.ACCEPTED
    return copies


def unreliable_verifier(results: Results, truths: Mapping[Path, Truth]) -> None:
    """A stand-in that knows the labels and lies at times. It measures the referee, not any model."""
    counts = Counter[str]()
    for file, before in sorted(results.items()):
        lone = [place for place in places(before.pages, truths[file].lines or []) if len(place.blocks) == 1]
        labels = {place.blocks[0].id: " ".join(line.text for line in place.lines) for place in lone}

        def answer(block: dict[str, Any], labels: dict[str, str] = labels, name: str = file.name) -> str | None:
            return _perhaps_wrong(labels, block["id"], random.Random(name + block["id"]))

        with StandIn(lambda request, answer=answer: reads(answer, 0.99)(request) if request.images else {}) as server:
            after = verifield.extract(file, llm_url=server.url, llm_api_key=server.key, llm_model="unreliable")
        for block in after.blocks().values():
            if block.id in labels and any(reading.by == "vision" for reading in block.readings):
                was = "right" if meaning(block.readings[0].text) == meaning(labels[block.id]) else "wrong"
                ends = "right" if meaning(block.text) == meaning(labels[block.id]) else "wrong"
                counts[f"{was} blocks asked about"] += 1
                counts[f"{was} blocks that end {ends} and unflagged"] += block.status is not Status.NEEDS_REVIEW
    print(
        "  with an unreliable verifier:", *(f"    {name}: {count}" for name, count in sorted(counts.items())), sep="\n"
    )


def real_verifier(truths: Mapping[Path, Truth], url: str, model: str) -> None:
    """The same documents without and with a real vision model, which may be slow."""
    patient = {"llm_url": url, "llm_model": model, "llm_concurrency": 1, "llm_attempts": 1, "llm_deadline": 900}
    for title, settings in (("no model", {}), (model, patient)):
        tally, counts = Tally(), Counter[str]()
        for file, result in verifield.extract_many(truths, **settings):
            tally.add(result, truths[file])
            readings = [reading for block in result.blocks().values() for reading in block.readings]
            counts["blocks answered"] += sum(reading.by == "vision" for reading in readings)
            counts.update(warning.code for warning in result.warnings)
        rates = (f"    {name}: {rate}" for name, rate in tally.report().rates.items())
        print(f"  {len(truths)} documents with {title}: {dict(counts)}", *rates, sep="\n", flush=True)


def _perhaps_wrong(labels: dict[str, str], block_id: str, chance: random.Random) -> str | None:
    text = labels.get(block_id)
    if text is None or chance.random() >= LIE_SHARE:
        return text
    digits = [at for at, letter in enumerate(text) if letter.isdigit()]
    if digits and chance.random() < 0.5:
        at = chance.choice(digits)
        return text[:at] + chance.choice("0123456789".replace(text[at], "")) + text[at + 1 :]
    alike = [other for other in labels.values() if other != text and abs(len(other) - len(text)) <= 1]
    return chance.choice([other for other in alike if other[-1].isdigit() == text[-1].isdigit()] or [None])


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.trust", description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--corpus", type=Path, help="scans with labelled lines, such as SROIE's receipts")
    parser.add_argument("--ship", type=Path, help="also write the model fitted to all of them to this file")
    parser.add_argument("--sets", nargs="*", choices=("worn", "good"), default=("worn", "good"))
    parser.add_argument("--count", type=int, help="fewer generated statements in each set")
    parser.add_argument("--verifier", type=int, default=0, help="how many documents of each set a stand-in verifies")
    parser.add_argument(
        "--model", nargs=2, metavar=("URL", "NAME"), help="have a real vision model verify those instead"
    )
    arguments = parser.parse_args()
    folder = arguments.folder

    for name in (["corpus"] if arguments.corpus else []) + list(arguments.sets):
        truths = labelled_documents([arguments.corpus]) if name == "corpus" else scans(folder, name, arguments.count)
        results = (
            cross_validated(folder, truths, arguments.ship)
            if name == "corpus"
            else dict(verifield.extract_many(truths))
        )
        report(name, results, truths, folder)
        if arguments.model:
            real_verifier(dict(islice(truths.items(), arguments.verifier)), *arguments.model)
        elif arguments.verifier and name != "good":
            unreliable_verifier({file: results[file] for file in list(truths)[: arguments.verifier]}, truths)
        if name == "corpus":
            report("corpus, least confident 11% flagged", flag_least_confident(results, RULES_SHARE), truths, folder)


if __name__ == "__main__":
    main()
