"""The parent of static/, templates/ and data/ in a wheel, where this file replaces the checkout's _root.py."""

from pathlib import Path

ROOT = Path(__file__).parent
