"""How the built-in types write their values."""

from typing import Annotated

from pydantic import Field

Money = Annotated[str, Field(pattern=r"^-?\d+\.\d{2,}$", json_schema_extra={"format": "money"})]
Figure = Annotated[str, Field(pattern=r"^-?\d+(\.\d+)?$", json_schema_extra={"format": "decimal"})]
Day = Annotated[str, Field(pattern=r"^(\d{4}|-)-\d\d-\d\d$", json_schema_extra={"format": "date"})]
