import pytest

from descent_explorer.tables import workbook, workbook_worker


def test_a_wrong_call_to_the_reader_is_not_blamed_on_the_file(monkeypatch):
    class OtherVersion:
        @staticmethod
        def from_filelike(): ...

    monkeypatch.setattr(workbook, "_HAS_PROCESSES", False)
    monkeypatch.setattr(workbook_worker, "CalamineWorkbook", OtherVersion)
    with pytest.raises(RuntimeError, match="TypeError"), workbook.open_sheet(b"\xd0\xcf\x11\xe0", None):
        pass
