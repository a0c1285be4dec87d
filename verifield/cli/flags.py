"""The arguments and flags that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from verifield.model.job import DocumentType

Paths = Annotated[
    list[str],
    Argument(help="PDF, PNG, JPEG, TIFF, WebP or HEIC files, folders, or s3:// addresses.", show_default=False),
]
Out = Annotated[Path, Option("--out", "-o", help="The folder for the results.", file_okay=False)]
Type = Annotated[DocumentType, Option("--type", help="`none` gives blocks, fields and tables without data.")]
Schema = Annotated[Path | None, Option("--schema", help="A JSON Schema for the data. Needs an LLM.")]
Locale = Annotated[str | None, Option("--locale", help="How numbers and dates are written, such as de-DE.")]
Format = Annotated[str, Option("--format", help="What to write, with commas between: json, html, csv, xlsx, md, pdf.")]
Password = Annotated[str | None, Option("--password", help="For locked PDFs. VERIFIELD_PASSWORD keeps it out of `ps`.")]
Quiet = Annotated[bool, Option("--quiet", "-q", help="Print only failures and warnings.")]

Config = Annotated[Path | None, Option("--config", help="A TOML file of settings.")]
Store = Annotated[str | None, Option("--store", help="A folder or s3://bucket/prefix for pages, answers and results.")]
Models = Annotated[Path | None, Option("--models", help="A folder with the OCR models, in place of Hugging Face.")]
Engine = Annotated[str | None, Option("--engine", help="The OCR engine: native, paddle or modal.")]
