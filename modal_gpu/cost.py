"""What reading on Modal costs, from seconds that were measured there."""

from verifield.settings.engines import EngineSettings


def dollars_per_thousand_pages(gpu_seconds: float, pages: int, settings: EngineSettings) -> float:
    """For busy containers: Modal also bills their start, and their idle time before they scale down."""
    return 1000 * gpu_seconds / pages * settings.modal_dollars_per_hour / 3600
