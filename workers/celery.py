"""For `celery -A workers worker -Q POOL`. Settings come from the environment, and from VERIFIELD_CONFIG."""

from verifield.settings import Settings
from workers.tasks import worker_app

app = worker_app(Settings.load())
