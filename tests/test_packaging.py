import tomllib
from pathlib import Path

from corefnn import checkpoint

ROOT = Path(__file__).parents[1]


def test_every_package_is_listed():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    folders = (
        path.parent
        for top in ("corefnn", "trainers", "configs", "checkpoints")
        for path in (ROOT / top).rglob("__init__.py")
    )
    names = (".".join(folder.relative_to(ROOT).parts) for folder in folders)
    assert set(listed) == {name if name.startswith("corefnn") else f"corefnn.{name}" for name in names}


def test_the_packaged_checkpoints_stay_under_35_mb():
    assert len(checkpoint.packaged()) == 10
    assert sum(path.stat().st_size for folder in checkpoint.packaged().values() for path in folder.iterdir()) < 35e6
