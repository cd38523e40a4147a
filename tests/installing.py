"""Builds a scratch package as a wheel, and installs it with pip."""

import subprocess
import sys
from zipfile import ZipFile

from tests.live import ENVIRONMENT, ROOT


def install(folder, files, entry_points):
    """Returns an environment in which the package is installed."""
    about = "scratch-1.0.dist-info"
    files = {
        **files,
        f"{about}/METADATA": "Metadata-Version: 2.1\nName: scratch\nVersion: 1.0\n",
        f"{about}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        f"{about}/entry_points.txt": entry_points,
        f"{about}/RECORD": "",
    }
    wheel, site = folder / "scratch-1.0-py3-none-any.whl", folder / "site"
    with ZipFile(wheel, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    subprocess.run([sys.executable, "-m", "pip", "install", "-q", "--no-index", "--target", site, wheel], check=True)
    return ENVIRONMENT | {"PYTHONPATH": f"{ROOT}:{site}"}
