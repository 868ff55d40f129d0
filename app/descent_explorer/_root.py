"""The parent of static/, templates/ and data/ in a checkout. The wheel maps its own version of this file in."""

from pathlib import Path

ROOT = Path(__file__).parents[2]
