"""Where the bundled files are: inside the package in a wheel, beside it in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_ROOT = _PACKAGE if (_PACKAGE / "scenarios").is_dir() else _PACKAGE.parent

ASSETS = _ROOT / "assets"
SCENARIOS = _ROOT / "scenarios"
MISSIONS = SCENARIOS / "missions"
ROSTERS = SCENARIOS / "rosters"
FEATURES = SCENARIOS / "features"
