"""The compiled loops. Importing this package alone does not load Numba."""

import hashlib
from pathlib import Path

FOLDER = Path(__file__).parent
# Numba notices edits to a function's own file only, so its name on disk also stands for the files it calls.
EDITION = hashlib.sha256(b"".join(path.read_bytes() for path in sorted(FOLDER.glob("*.py")))).hexdigest()[:8]
