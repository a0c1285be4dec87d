"""python -m benchmarks.generate FOLDER: writes statements and their truth files."""

import argparse
from pathlib import Path

from benchmarks.generate import LAYOUTS, QUALITIES, dense, statement


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.generate", description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--layout", choices=["dense", "all", *LAYOUTS], default="dense")
    parser.add_argument("--quality", choices=["digital", *QUALITIES], default="digital")
    parser.add_argument("--strength", type=float, default=1.0, help="multiplies a scan's damage")
    parser.add_argument("--count", type=int, default=1, help="statements of each layout")
    parser.add_argument("--pages", type=int, default=2, help="pages in each statement")
    parser.add_argument("--seed", type=int, default=0, help="the first statement's seed")
    parser.add_argument("--embed-fonts", action="store_true")
    options = parser.parse_args(arguments)
    if options.pages < 1 or options.seed < 0 or options.strength < 0:
        parser.error("--pages must be at least 1; --seed and --strength can't be negative")

    for name in LAYOUTS if options.layout == "all" else [options.layout]:
        for seed in range(options.seed, options.seed + options.count):
            layout = dense(seed) if name == "dense" else LAYOUTS[name]
            document = statement(layout, seed, pages=options.pages, embed_fonts=options.embed_fonts)
            if options.quality != "digital":
                document = document.scanned(options.quality, options.strength)
            print(document.save(options.folder, f"{name}-{seed:03}"))


if __name__ == "__main__":
    main()
