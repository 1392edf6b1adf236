"""Published data, which is not part of the project. Tests that read it skip where it is absent."""
import pytest

from program import ROOT, table_rows

FOLDER = ROOT.parent / "shared"


def path(name):
    """The path of a file such as "data/korf100.tsv". Skips the calling test, or module, without."""
    if not (FOLDER / name).exists():
        pytest.skip(f"the published {name} is not on this machine", allow_module_level=True)
    return FOLDER / name


def rows(name):
    return table_rows(path(name).read_text())
