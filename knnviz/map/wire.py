"""The format in which answers travel. `js/wire.js` reads it."""

import json
from typing import Any

import numpy as np

_TYPES = {"float64": "Float64Array", "int32": "Int32Array", "uint16": "Uint16Array", "uint8": "Uint8Array"}


def pack(fields: dict[str, Any]) -> bytes:
    """The header's length in 8 bytes, a JSON header, then each array, all aligned to 8 bytes."""
    plain, places, parts, offset = {}, {}, [], 0
    for name, value in fields.items():
        if isinstance(value, np.ndarray):
            places[name] = _TYPES[value.dtype.name], offset, value.size
            parts += [value.tobytes(), bytes(-value.nbytes % 8)]
            offset += value.nbytes + len(parts[-1])
        else:
            plain[name] = value
    header = json.dumps([plain, places], allow_nan=False).encode()
    header += b" " * (-len(header) % 8)
    return b"".join([len(header).to_bytes(8, "little"), header, *parts])
