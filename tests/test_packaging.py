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


def test_the_packaged_checkpoints_stay_small():
    sizes = {name: sum(path.stat().st_size for path in own.iterdir()) for name, own in checkpoint.packaged().items()}
    assert sizes.pop("rahman-ng") <= 5e6
    assert sizes.pop("large") <= 15e6
    assert sizes.pop("multilingual") <= 15e6
    assert sizes.pop("small") <= 28e6
    assert len(sizes) == 10 and sum(sizes.values()) < 35e6
