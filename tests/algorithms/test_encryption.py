import json
import random
from dataclasses import replace
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.serialization import load_der_private_key

from citewell.embeds.encryption import formats
from citewell.errors import DecryptionFailedError

VECTORS = json.loads((Path(__file__).parents[1] / "vectors/encryption.json").read_text())
PLACE = formats.Place("proj_1", formats.hashed("conv_1"), "msg_1", 1)


def test_hashes_and_derivations_match_the_vectors():
    for one in VECTORS["hashes"]:
        assert formats.hashed(one["text"]) == one["hash"]
    for one in VECTORS["derivations"]:
        assert formats.derive(bytes.fromhex(one["key"]), one["label"]).hex() == one["derived"]


@pytest.mark.parametrize("record", VECTORS["records"], ids=lambda record: record["purpose"])
def test_the_vectors_open(record):
    place = formats.Place(**record["place"])
    private_key = load_der_private_key(bytes.fromhex(VECTORS["private_key_pkcs8"]), None)
    seal, box = bytes.fromhex(record["seal"]), bytes.fromhex(record["box"])
    key = formats.SUITE.decrypt(seal[1:], private_key, info=place.binding("data-key"))
    binding = place.binding(record["purpose"])
    assert (key.hex(), binding.hex()) == (record["data_key"], record["binding"])
    assert formats.unbox(key, binding, box).hex() == record["plain"]


def test_any_change_to_a_box_its_key_or_its_place_fails():
    chance = random.Random(1)
    key, binding = chance.randbytes(32), PLACE.binding("message")
    box = formats.box(key, binding, chance.randbytes(20))
    moved = [replace(PLACE, **{name: 2}).binding("message") for name in vars(PLACE)]
    attempts = [
        *((key, other, box) for other in (*moved, PLACE.binding("title"))),
        *((other, binding, box) for other in (b"", key[:16], chance.randbytes(32))),
        *((key, binding, box[:end]) for end in range(len(box))),
        *((key, binding, box[:n] + bytes([box[n] ^ 1]) + box[n + 1 :]) for n in range(len(box))),
    ]
    for attempt in attempts:
        with pytest.raises(DecryptionFailedError):
            formats.unbox(*attempt)
