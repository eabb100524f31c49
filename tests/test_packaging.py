"""What an installed copy holds."""

import tomllib
from pathlib import Path

_ROOT = Path(__file__).parent.parent


def test_every_package_is_installed():
    listed = tomllib.loads((_ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    found = {".".join(path.parent.relative_to(_ROOT).parts) for path in (_ROOT / "sycl_lint").rglob("__init__.py")}
    assert found | {"sycl_lint.rules"} == set(listed)
