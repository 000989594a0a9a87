"""Take the package's dependencies from requirements.txt, so that they are written once."""

import re
from pathlib import Path
from typing import Any

from hatchling.metadata.plugin.interface import MetadataHookInterface


class Requirements(MetadataHookInterface):
    def update(self, metadata: dict[str, Any]) -> None:
        listed = Path(self.root, "requirements.txt").read_text(encoding="utf-8")
        to_run, _ = listed.split("# For the tests only")
        metadata["dependencies"] = re.sub("#.*", "", to_run).split()
