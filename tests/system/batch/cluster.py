"""Runs a batch on a Ray cluster of two worker nodes, apart from any network, and kills one node midway."""

import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import psutil

# Its own network, with only loopback; and its own processes, which all end with the first.
ISOLATE = ["unshare", "--map-root-user", "--net", "--pid", "--kill-child", "--mount-proc"]
LOOPBACK_UP = ["sh", "-c", 'PATH=$PATH:/usr/sbin ip link set lo up && exec "$@"', "sh"]
ADDRESS = "127.0.0.1:6379"


def cannot_isolate() -> str:
    """The reason, or nothing."""
    tried = subprocess.run(["env", *ISOLATE, *LOOPBACK_UP, "true"], capture_output=True, text=True)
    return (tried.stderr.strip() or "unshare fails") if tried.returncode else ""


def on_ray(ascsim: Path, manifest: Path, results: Path, kill_after: int, environment: dict[str, str]) -> dict[str, int]:
    """Kills the node when that many results are in, and it is in the middle of a case."""
    with tempfile.TemporaryDirectory(dir="/tmp") as home:  # Ray's sockets need a short path
        # Without this file, the head asks the clouds' metadata services where it runs, even with statistics off.
        Path(home, "ray_bootstrap_config.yaml").write_text("{}")
        settings = {
            "HOME": home,
            "RAY_TMPDIR": home,
            "RAY_USAGE_STATS_ENABLED": "0",
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # on any system: take loopback, and look for no route
            "RAY_health_check_period_ms": "1000",
        }
        command = [*ISOLATE, *LOOPBACK_UP, sys.executable, __file__, ascsim, manifest, results, kill_after]
        printed = subprocess.check_output(list(map(str, command)), env=environment | settings, timeout=3600)
    seen: dict[str, int] = json.loads(printed.splitlines()[-1])
    return seen


def main(ascsim: str, manifest: str, results: str, kill_after: str) -> None:
    assert [name for _, name in socket.if_nameindex()] == ["lo"]
    from ray.cluster_utils import Cluster

    small: dict[str, Any] = {
        "node_ip_address": "127.0.0.1",
        "object_store_memory": 80 << 20,
        "include_log_monitor": False,
    }
    head = small | {"num_cpus": 0, "include_dashboard": False, "no_monitor": True, "gcs_server_port": 6379}
    cluster = Cluster(initialize_head=True, head_node_args=head, shutdown_at_exit=False)
    raylets = [cluster.add_node(num_cpus=1, **small).all_processes["raylet"][0].process.pid for _ in range(2)]

    def count() -> int:
        return Path(results).read_bytes().count(b"\n") - 1 if Path(results).exists() else 0

    def is_busy(raylet: int) -> bool:
        try:
            return any(each.name() in ("program", "worker") for each in psutil.Process(raylet).children(True))
        except psutil.NoSuchProcess:
            return False

    batch = subprocess.Popen([ascsim, "batch", manifest, "--results", results, "--ray", ADDRESS])
    victim = None
    while victim is None and batch.poll() is None:
        time.sleep(0.05)
        victim = next(filter(is_busy, raylets), None) if count() >= int(kill_after) else None
    seen = {"killed_at": count()}
    if victim is not None:
        for process in [psutil.Process(victim), *psutil.Process(victim).children()]:
            process.kill()
    seen["status"] = batch.wait()
    left = [each for each in psutil.process_iter(["name", "status"]) if each.info["status"] != "zombie"]
    seen["orphans"] = sum(each.info["name"] in ("program", "worker") for each in left)
    empty = Path.home() / "empty.jsonl"
    empty.write_text('{"version": 1}')
    for name, address in [("auto", "auto"), ("closed port", "127.0.0.1:1")]:
        seen[name] = subprocess.run([ascsim, "batch", str(empty), "--ray", address]).returncode
    print(json.dumps(seen), flush=True)
    os._exit(0)


if __name__ == "__main__":
    main(*sys.argv[1:])
