"""The Modal app. It takes its settings from the environment, or from the file that VERIFIELD_CONFIG names."""

import math

import modal
import modal.experimental

from modal_gpu.image import define_image
from modal_gpu.protocol import Plain
from verifield.settings import Settings

STARTUP_SECONDS = 600
SHORTEST_TIMEOUT = 10

_settings = Settings.load()
app = modal.App(_settings.modal_app, include_source=False)


@app.cls(
    image=define_image(_settings),
    gpu=_settings.modal_gpu,
    cpu=_settings.modal_cpu,
    min_containers=_settings.modal_min_containers,
    max_containers=_settings.modal_max_containers,
    scaledown_window=_settings.modal_scaledown_seconds,
    timeout=max(SHORTEST_TIMEOUT, math.ceil(_settings.modal_deadline)),
    startup_timeout=STARTUP_SECONDS,
    allow_pickle=False,
)
class Ocr:
    @modal.enter()
    def load(self) -> None:
        from modal_gpu.container import Container

        self._container = Container(Settings.load(), needs_gpu=not modal.is_local())

    @modal.method()
    def read(self, batch: Plain) -> Plain:
        """Takes `{"recipe": ..., "pages": [PageRequest, ...]}` and gives a `Reply`, all as plain data."""
        reply = self._container.read(batch)
        if self._container.worn_out and not modal.is_local():
            modal.experimental.stop_fetching_inputs()
        return reply
