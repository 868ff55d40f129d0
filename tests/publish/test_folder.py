"""Writing into a folder again never loses what its owner put there."""

import pytest

from descent_explorer.errors import InputError
from descent_explorer.publish.folder import write_folder


def contents(folder):
    files = (file for file in folder.rglob("*") if file.is_file() and not file.name.startswith("."))
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


def test_a_second_build_replaces_the_first_and_leaves_the_rest(tmp_path):
    write_folder(tmp_path, {"index.html": b"1", "assets/old/a.js": b"a", "assets/old/b.js": b"b", "gone/c": b"c"})
    (tmp_path / "CNAME").write_bytes(b"hers")
    (tmp_path / "assets/old/b.js").write_bytes(b"edited")
    write_folder(tmp_path, {"index.html": b"2", "assets/new/a.js": b"a"})
    kept = {"CNAME": b"hers", "assets/old/b.js": b"edited"}
    assert contents(tmp_path) == {"index.html": b"2", "assets/new/a.js": b"a", **kept}
    assert not (tmp_path / "gone").exists()


@pytest.mark.parametrize("is_second_build", [False, True])
def test_a_file_of_her_own_stops_everything(tmp_path, is_second_build):
    if is_second_build:
        write_folder(tmp_path, {"answers.csv": b"key"})
    (tmp_path / "answers.csv").write_bytes(b"key, with her marks")
    with pytest.raises(InputError, match=r"answers\.csv would be replaced"):
        write_folder(tmp_path, {"first.html": b"", "answers.csv": b"another key"})
    assert contents(tmp_path) == {"answers.csv": b"key, with her marks"}
