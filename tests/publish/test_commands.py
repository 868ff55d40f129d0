"""What the two subcommands say to bad arguments. tests/site builds a real site."""

import pytest

from descent_explorer.cli import main


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("site out --lessons nowhere", "--lessons cannot be “nowhere”: it must be a folder that exists"),
        ("site out --lessons .", "holds no lesson"),
        ("site out --public-url example.org", "it must be a full address"),
        ("homework nothing --variants 2 --out out", "neither a file nor a built-in lesson. Those are: downhill"),
        ("homework cars --variants 0 --out out", "it must be a whole number from 1 to 1,000"),
        ("homework cars --variants 2 --out out --steps 2", "Here they are: 1, 5, 6"),
        ("homework cars --variants 2 --out file/out", "Cannot use file"),
    ],
)
def test_a_bad_argument_is_named_and_nothing_is_written(tmp_path, monkeypatch, capsys, arguments, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "file").touch()
    with pytest.raises(SystemExit) as ending:
        main(arguments.split())
    assert ending.value.code and message in f"{ending.value.code} {capsys.readouterr().err}"
    assert [path.name for path in tmp_path.iterdir()] == ["file"]
