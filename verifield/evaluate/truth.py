"""Truth files: NAME.truth.json beside each document."""

import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any

from pydantic import ConfigDict, Field, ValidationError, model_validator

from verifield.intake import find_files
from verifield.model.base import Record
from verifield.model.errors import UsageError

Share = Annotated[float, Field(ge=-0.5, le=1.5)]


class TruthLine(Record):
    model_config = ConfigDict(extra="forbid")

    page: int = 1
    text: str
    box: tuple[Share, Share, Share, Share]
    """Left, top, right and bottom, as shares of the page's width and height."""


class Truth(Record):
    """Any part may be left out."""

    lines: list[TruthLine] | None = None
    data: dict[str, Any] | None = None
    row_count: int | None = None

    @model_validator(mode="before")
    @classmethod
    def _has_no_misspelt_part(cls, given: Any) -> Any:
        """It would pass for a part that is left out. Keys of the user's own do no harm."""
        known = ["lines", "data", "rowCount"]
        for key in given.keys() - {*known, "row_count"} if isinstance(given, dict) else ():
            if close := get_close_matches(key.lower(), known, 1, 0.7):
                raise ValueError(f"it has the key {key}, which should be {close[0]}")
        return given


def labelled_documents(paths: Iterable[Path]) -> dict[Path, Truth]:
    """The documents, among these files and below these folders, that have a truth file."""
    files = (file for file in find_files(paths) if isinstance(file, Path))
    labelled = {file: _load(path) for file in files if (path := file.with_suffix(".truth.json")).is_file()}
    if not labelled:
        raise UsageError("no_truth", "No document has a truth file. For NAME.pdf, put NAME.truth.json beside it.")
    return labelled


def _load(path: Path) -> Truth:
    try:
        return Truth.model_validate_json(unicodedata.normalize("NFC", path.read_text(encoding="utf-8-sig")))
    except ValidationError as error:
        problem = error.errors()[0]
        place = "".join(f"/{part}" for part in problem["loc"])
        raise UsageError(
            "bad_truth",
            f"{path} isn't a truth file{place and ' at '}{place}: {problem['msg'].removeprefix('Value error, ')}.",
        ) from None
    except (OSError, UnicodeError) as error:
        raise UsageError("bad_truth", f"Can't read {path} as UTF-8: {error}") from None
