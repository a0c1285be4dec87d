"""Limits on the files that are opened."""

from pydantic import BaseModel, Field


class PageSettings(BaseModel):
    max_file_bytes: int = Field(default=1_000_000_000, gt=0)
    """Larger files are refused."""
    max_pages: int = Field(default=5000, gt=0)
    """Files with more pages are refused."""
    max_image_pixels: int = Field(default=120_000_000, gt=0)
    """Pages that hold a larger image are refused. Formats that take more memory get a part of it."""
