"""The whole result, as JSON."""

from typing import BinaryIO

from verifield.model import result_lines
from verifield.model.result import Result
from verifield.store import Store


def export(result: Result, store: Store, file: BinaryIO) -> None:
    file.writelines(line.strip() for line in result_lines.write(result))
