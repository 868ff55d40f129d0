import pytest

# So that a failed comparison shows both sides.
pytest.register_assert_rewrite(f"{__package__}.checks")
