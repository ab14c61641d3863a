"""`jaxtopics embed`."""

from collections import deque
from dataclasses import dataclass

from jaxtopics.cli.command import Command, check_out_file
from jaxtopics.cli.runtime import Launch, start_jax
from jaxtopics.settings import ENGLISH_ENCODER, PATH, Reading, Settings, like, one_of, option


@dataclass(frozen=True)
class Flags(Launch):
    """The flags of `embed`, besides those for reading."""

    out: str | None = option(None, PATH, "The .npy file to write.")
    encoder: str = like(Settings, "encoder", ENGLISH_ENCODER)
    max_tokens: int = like(Settings, "max_tokens")
    cache: bool = like(Settings, "cache")
    precision: str = option("auto", one_of("auto", "float32", "bfloat16"), "float32, bfloat16, or auto for the faster.")


def run(path: str, options: dict, reading: dict) -> None:
    """Write a sentence embedding for each row.

    Args:
        path: The input, as `read_table` takes it.
        options: Those of `Flags` that are on the command line.
        reading: And those of `Reading`.
    """
    from numpy.lib import format as npy

    from jaxtopics.encoders import Embedder
    from jaxtopics.io.folders import publish_file
    from jaxtopics.io.readers import read_table

    flags = Flags(**options)
    out = check_out_file(flags.out, path, flags.encoder, formats=[".npy"])
    table = read_table(path, Reading(**reading))
    writes = start_jax(flags.distributed)
    blocks = Embedder(flags.encoder, flags.max_tokens, flags.precision, flags.cache).stream(table.texts())
    if not writes:
        deque(blocks, maxlen=0)
        return
    with publish_file(out) as draft, draft.open("wb") as stream:
        rows = 0
        for block in blocks:  # a header leaves room for its number of rows to grow
            rows += len(block)
            header = npy.header_data_from_array_1_0(block) | {"shape": (rows, block.shape[1])}
            stream.seek(0)
            npy.write_array_header_1_0(stream, header)
            stream.seek(0, 2)
            stream.write(block.tobytes())


COMMAND = Command(run, ["INPUT"], [Flags, Reading])
