"""Turns the core's tree of values into JSON."""

import json


def encode(tree: object) -> bytes:
    text = json.dumps(tree, ensure_ascii=False, check_circular=False, separators=(",", ":"))
    return text.encode()
