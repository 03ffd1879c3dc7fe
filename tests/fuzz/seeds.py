"""seeds.py TARGET FOLDER writes the inputs from which a fuzz target starts."""

import io
import json
import random
import sys
from pathlib import Path

import numpy as np


def options():
    yield "check=0:threads=4:timeout=2.5e1:soc=Ascend910B3"
    yield "report='a:b''c.json':suppress=\"known.txt\":profile=out:soc=ascend310p"


def suppressions():
    yield '\ufeffversion 1\r\n# known\r\npipe-race add/*.asc:12 kernel="add<half, *>"\r\n* ../common/\n'
    yield "version 1\nleak [a-c]?*a*a*a*a*.h:7\nversion 1\n* *\n"


def npy():
    arrays = [np.zeros((2, 3), ">c8"), np.zeros((2, 1, 3), "<i2", "F"), np.zeros((), "?"), np.zeros((0, 7), "V2")]
    for array, version in zip(arrays, [1, 1, 2, 3], strict=True):
        file = io.BytesIO()
        np.lib.format.write_array(file, array, (version, 0))
        yield file.getvalue()


def summary():
    def profile(*kernels):
        return json.dumps({"format": "ascsim-profile", "version": 1, "launches": 9, "kernels": kernels})

    brief = {"name": "add", "duration_us": 2.5, "bottleneck": "mte2"}
    advice = {"kind": "small-copies", "file": "add.asc", "line": 3, "message": "copies are small", "gain_us": 1}
    full = brief | {"vector": {"pipes": {"mte2": {"busy_us": 1e3}}}, "advice": [advice, advice | {"file": None}]}
    yield profile(full, brief)
    yield profile(full, brief | {"name": "mul"}) + "\f" + profile(full | {"duration_us": 4, "advice": []}, brief)


def batch():
    tensor = {"shape": [16], "type": "float32"}
    cases = [
        {"version": 1},
        {"id": "a", "operator": "ops/scale", "inputs": {"x": ["x.npy"]}, "attributes": {"f": [2]}, "time_limit": 1e3},
        {"id": "b", "kernel": "k.asc", "arguments": ["x", 1, None], "inputs": {"x": tensor | {"range": [0, 1]}}},
        {"id": "c", "program": ["p.asc"], "flags": ["-I", "i"], "options": {"check": 0}, "reference": "r.py:f"},
    ]
    results = [
        {"format": "ascsim batch results", "version": 1, "manifest": "cases.jsonl"},
        {"id": "a", "verdict": "finding", "message": "m", "findings": [{"k": 1}], "seconds": 0.5, "fingerprint": "0"},
    ]
    manifest, stored = ("".join(json.dumps(line) + "\n" for line in lines) for lines in (cases, results))
    yield manifest
    yield f"{manifest}\f{stored}"
    nest = "[" * 600 + "]" * 600
    yield manifest.replace("[2]", nest)
    yield f"{manifest}\f" + stored.replace('"k": 1', f'"k": {nest}')


def instructions():
    draws = random.Random(0)
    for _ in range(2000):
        yield draws.randbytes(128)


if __name__ == "__main__":
    target, folder = sys.argv[1:]
    for number, seed in enumerate(globals()[target]()):
        Path(folder, f"seed-{number}").write_bytes(seed.encode() if isinstance(seed, str) else seed)
