"""Where the sample programs are, and how they are run."""

import os
from pathlib import Path

SAMPLES = Path(__file__).parent / "samples"
# Without its cache of small blocks, glibc counts only what is live.
EXACT = os.environ | {"GLIBC_TUNABLES": "glibc.malloc.tcache_count=0"}
