import re
import shutil
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

from corefnn import checkpoint
from corefnn.errors import LEFT_OUT_OF_THE_LIGHT_INSTALL
from scripts import install_light

ROOT = Path(__file__).parents[1]
PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())


def test_every_package_is_listed():
    listed = PYPROJECT["tool"]["setuptools"]["packages"]
    folders = (
        path.parent
        for top in ("corefnn", "trainers", "configs", "checkpoints")
        for path in (ROOT / top).rglob("__init__.py")
    )
    names = (".".join(folder.relative_to(ROOT).parts) for folder in folders)
    assert set(listed) == {name if name.startswith("corefnn") else f"corefnn.{name}" for name in names}


def test_the_packaged_checkpoints_stay_small():
    """GitHub warns of a file over 50 MB. .ci/check-wheel holds the limit on the whole."""
    sizes = {name: [path.stat().st_size for path in own.iterdir()] for name, own in checkpoint.packaged().items()}
    limits = {"base": 72e6, "small": 28e6, "large": 15e6, "multilingual": 15e6, "neural": 6e6}
    for name, files in sizes.items():
        assert max(files) < 50e6 and sum(files) <= limits.get(name, 5e6), name


def test_each_dependency_is_in_the_light_install_or_known_to_be_left_out():
    owners = packages_distributions()
    left_out = {owners[module][0].lower().replace("_", "-") for module in LEFT_OUT_OF_THE_LIGHT_INSTALL}
    declared = {re.split("[<>]", requirement)[0] for requirement in PYPROJECT["project"]["dependencies"]}
    assert left_out == declared - install_light.LIBRARIES and declared >= install_light.LIBRARIES


def test_a_clone_without_symlinks_works(tmp_path):
    """Git on Windows writes each link as a file that holds its target."""
    linked = ("checkpoints", "configs", "trainers")
    shutil.copytree(ROOT / "corefnn", tmp_path / "corefnn", ignore=shutil.ignore_patterns(*linked))
    for name in linked:
        (tmp_path / "corefnn" / name).write_text(f"../{name}")
        (tmp_path / name).mkdir()
        (tmp_path / name / "__init__.py").touch()
    code = "from corefnn import checkpoints, configs, trainers; print(checkpoints, configs, trainers)"
    found = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)
    assert found.count(tmp_path.name) == 3  # and not from an editable install


def test_no_module_needs_what_windows_lacks_in_order_to_load():
    for path in [*(ROOT / "benchmarks").glob("*.py"), *(ROOT / "corefnn").rglob("*.py")]:
        assert not re.search(r"^(import|from) (resource|fcntl|pwd|termios)\b", path.read_text("utf-8"), re.M), path
