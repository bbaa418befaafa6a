"""Install corefnn into this Python with only the libraries that its packaged tuned models need.

Any other option goes to pip.
"""

import argparse
import re
import subprocess
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
LIBRARIES = {
    *("huggingface-hub", "jinja2", "markdown-it-py", "nicknames", "numpy", "onnxruntime", "platformdirs"),
    *("py3langid", "pydantic", "regex", "rich", "safetensors", "tokenizers"),
}
"""Their ranges are in pyproject.toml, where an extra can add a library but can't leave one out."""


def main() -> None:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = project["optional-dependencies"]
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument(
        "--extra",
        action="append",
        default=[],
        choices=sorted(extras.keys() - {"all", "test", "dev"}),
        help="its libraries too",
    )
    parser.add_argument("--editable", action="store_true", help="run corefnn from this folder, not from a copy")
    parser.add_argument("--list", action="store_true", help="print the requirements, and install nothing")
    args, pip_options = parser.parse_known_args()

    requirements = [line for line in project["dependencies"] if re.split(r"[^\w.-]", line)[0] in LIBRARIES]
    requirements += [line for extra in args.extra for line in extras[extra]]
    if args.list:
        print(*requirements, sep="\n")
        return
    # Or pip would report the libraries that are left out as a conflict.
    install = [sys.executable, "-m", "pip", "install", "--no-warn-conflicts", *pip_options]
    for arguments in (requirements, ["--no-deps", *["--editable"] * args.editable, str(ROOT)]):
        if status := subprocess.call([*install, *arguments]):
            sys.exit(status)


if __name__ == "__main__":
    main()
