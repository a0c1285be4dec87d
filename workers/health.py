"""python -m workers.health ROLE: succeeds if a pool's worker, a sweeper or `ingest` on this host is reporting in."""

import sys

from verifield.settings import Settings
from workers.fleet import Fleet

if __name__ == "__main__":
    sys.exit(not Fleet(Settings.load()).members.runs_here(sys.argv[1]))
