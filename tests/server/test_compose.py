"""The Compose file's start script, with a stand-in for the image's own, since the tests have no Docker engine."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

SERVICE = yaml.safe_load((Path(__file__).parents[2] / "docker-compose.yml").read_text("utf-8"))["services"]["neo4j"]
# Like the image, it downloads in place whenever NEO4J_PLUGINS is set, and goes on if it cannot list the releases.
IMAGE = """#!/bin/bash -eu
if [ -n "${NEO4J_PLUGINS:-}" ] && [ "$NETWORK" != down ]; then
  echo download
  echo half >plugins/graph-data-science.jar
  [ "$NETWORK" = up ]
  echo "GDS for $NEO4J_TARBALL" >plugins/graph-data-science.jar
fi
if [ "$1" = neo4j ]; then cat plugins/graph-data-science.jar; fi
"""
pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="The script runs in a Linux container.")


@pytest.fixture
def start(tmp_path):
    (tmp_path / "plugins").mkdir()
    (tmp_path / "image").write_text(IMAGE)
    (tmp_path / "image").chmod(0o755)
    *shell, script = SERVICE["entrypoint"][SERVICE["entrypoint"].index("--") + 1 :]
    script = script.replace("$$", "$").replace("/plugins", "plugins")
    script = script.replace("/startup/docker-entrypoint.sh", "./image")

    def run(network, version="5.26"):
        variables = SERVICE["environment"] | {"PATH": os.environ["PATH"], "NETWORK": network, "NEO4J_TARBALL": version}
        done = subprocess.run([*shell, script], cwd=tmp_path, env=variables, capture_output=True, text=True)
        return None if done.returncode else done.stdout.splitlines()

    return run


def test_gds_is_downloaded_once_for_each_version(start):
    assert start("up") == ["download", "GDS for 5.26"]
    assert start("up") == start("down") == ["GDS for 5.26"]
    assert start("up", "5.27") == ["download", "GDS for 5.27"]
    assert start("up") == ["download", "GDS for 5.26"]


def test_a_failed_download_starts_no_server_and_is_tried_again(start):
    assert (start("breaks"), start("down")) == (None, None)
    assert start("up") == ["download", "GDS for 5.26"]


def test_the_plugin_outlives_the_container_and_the_server_has_time_to_stop():
    assert "plugins:/plugins" in SERVICE["volumes"]
    assert int(SERVICE["stop_grace_period"].removesuffix("s")) >= 60
