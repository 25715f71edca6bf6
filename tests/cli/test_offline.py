"""The offline folder installs a built wheel, without extras, under a Chinese name, and diagnoses with no network."""

import os
import subprocess
import sys

import pytest

import dxgraph

# In a network namespace of its own there is nothing but loopback.
WITHOUT_NETWORK = """
ip link set lo up
"$1" install.py 环境 || exit
trap '环境/bin/dxgraph down' EXIT
! 环境/bin/python -c 'import torch' 2>/dev/null || exit
环境/bin/dxgraph diagnose --text 转移性右下腹痛1天，麦氏点压痛
"""


@pytest.mark.skipif(sys.platform != "linux", reason="Cutting the network takes a Linux namespace.")
def test_the_folder_installs_and_diagnoses_with_the_network_cut(tmp_path):
    folder = tmp_path / "离线包"
    dxgraph.prepare_offline(folder, "linux-arm" if os.uname().machine == "aarch64" else "linux")
    fresh = {"DXGRAPH_HOME": str(tmp_path / "数据"), "DXGRAPH_CACHE": str(tmp_path / "缓存")}
    command = ["unshare", "--map-root-user", "--net", "bash", "-c", WITHOUT_NETWORK, "bash", sys.executable]
    done = subprocess.run(command, cwd=folder, env=os.environ | fresh, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    assert " 1. 急性阑尾炎" in done.stdout


def test_an_existing_folder_is_left_alone(tmp_path):
    with pytest.raises(dxgraph.InputError, match="exists already"):
        dxgraph.prepare_offline(tmp_path, "windows")
