"""The two distributions say the same of tickstate. tests/installing builds and installs them."""

import tomllib

import tickspec
import tickstate
from tests.running import ROOT


def project(folder):
    return tomllib.loads((folder / "pyproject.toml").read_text("utf-8"))["project"]


def test_they_have_one_version():
    assert tickspec.__version__ == tickstate.__version__


def test_they_have_the_same_pythons_hosts_and_licence():
    both, alone = project(ROOT), project(ROOT / "reference_impl")
    assert (alone["requires-python"], alone["license"]) == (both["requires-python"], both["license"])
    assert alone["optional-dependencies"].items() <= both["optional-dependencies"].items()
    assert (ROOT / "reference_impl" / "LICENSE").read_bytes() == (ROOT / "LICENSE").read_bytes()
