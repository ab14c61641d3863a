"""Where the span model that comes with jaxtopics is."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
# The wheel has `checkpoints/` inside the package; a checkout has it alongside.
LABELER = (_PACKAGE if (_PACKAGE / "checkpoints").is_dir() else _PACKAGE.parent) / "checkpoints" / "labeler"
