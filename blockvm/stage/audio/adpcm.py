"""Repairs the ADPCM files that Scratch 2 wrote, which the mixer reads more strictly than Scratch does."""

import struct
from typing import NamedTuple

IMA_ADPCM = 0x11
BLOCK_HEADER = 4
"""In bytes. It holds the first sample of its block, and each byte after it holds two more."""


class Repaired(NamedTuple):
    data: bytes
    """A WAV file of whole blocks, since the mixer drops a last one that is short."""
    seconds: float
    """Without the padding."""


def repair(data: bytes) -> Repaired | None:
    """None unless the file is mono ADPCM. As in Scratch, its stated block size and length are ignored."""
    chunks = _chunks(data) if data.startswith(b"RIFF") else {}
    if len(header := chunks.get(b"fmt ", b"")) < 20 or not (samples := chunks.get(b"data")):
        return None
    encoding, channels, rate, per_block = struct.unpack_from("<HHI10xH", header)
    if (encoding, channels) != (IMA_ADPCM, 1) or not rate or per_block < 3:
        return None
    block_size = BLOCK_HEADER + (per_block - 1) // 2
    per_block = _samples_in(block_size)
    blocks, rest = divmod(len(samples), block_size)
    header = struct.pack("<HHIIHHHH", IMA_ADPCM, 1, rate, rate // 2, block_size, 4, 2, per_block)
    body = _chunk(b"fmt ", header) + _chunk(b"data", bytes(samples) + bytes(-rest % block_size))
    return Repaired(_chunk(b"RIFF", b"WAVE" + body), (blocks * per_block + _samples_in(rest)) / rate)


def _samples_in(block_size: int) -> int:
    return 1 + 2 * (block_size - BLOCK_HEADER) if block_size >= BLOCK_HEADER else 0


def _chunks(data: bytes) -> dict[bytes, memoryview]:
    chunks: dict[bytes, memoryview] = {}
    start = 12
    while start + 8 <= len(data) and not {b"fmt ", b"data"} <= chunks.keys():
        name, size = struct.unpack_from("<4sI", data, start)
        chunks.setdefault(name, memoryview(data)[start + 8 : start + 8 + size])
        start += 8 + size
    return chunks


def _chunk(name: bytes, content: bytes) -> bytes:
    return name + struct.pack("<I", len(content)) + content
