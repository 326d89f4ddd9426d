"""Take a model file apart, and put one together."""

import json

from safetensors import safe_open
from safetensors.numpy import save_file


def unpack(path):
    with safe_open(path, "numpy") as file:
        names = file.keys()
        return json.loads(file.metadata()["glyphwise"]), {n: file.get_tensor(n) for n in names}


def pack(path, header, arrays):
    save_file(arrays, path, {"glyphwise": json.dumps(header)})
    return path
