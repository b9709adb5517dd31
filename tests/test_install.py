"""The package as users get it: built, installed elsewhere, and run with no PyTorch or network."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PIP = [sys.executable, "-m", "pip", "--quiet"]
OFFLINE = ["--no-deps", "--no-build-isolation", "--no-index"]
SCRIPT = """
import json, sys
sys.modules.update(dict.fromkeys(["torch", "transformers", "onnx"]))
sys.addaudithook(lambda event, _: event == "socket.connect" and sys.exit("used the network"))
import yaosu
result = yaosu.load().extract("白鹭电气中标南岭电网配电设备采购项目，中标金额2.3亿元。")
print(json.dumps([yaosu.__file__, result.events[0].type, len(result._repr_html_())]))
"""


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installs_and_extracts_outside_the_checkout(tmp_path, source):
    if source == "wheel":
        subprocess.run([*PIP, "wheel", *OFFLINE, "-w", tmp_path, ROOT], check=True)
        [package] = tmp_path.glob("*.whl")
        assert package.stat().st_size < 40_000_000
    elif (ROOT / ".git").exists():
        package = f"git+{ROOT.as_uri()}"
    else:
        pytest.skip("not a git checkout")
    site = tmp_path / "site"
    subprocess.run([*PIP, "install", *OFFLINE, "--target", site, package], check=True)
    environment = os.environ | {"PYTHONPATH": str(site)}
    output = subprocess.check_output([sys.executable, "-c", SCRIPT], cwd=tmp_path, env=environment)
    file, kind, page = json.loads(output)
    assert Path(file).is_relative_to(site)
    assert (kind, page > 0) == ("中标", True)
