import os
import socket
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from jaxtopics import TopicModel, devices
from jaxtopics.encoders.products import product_dtype
from tests.planted import sentences

# Training, embedding and labelling, each with work that two devices cannot share evenly.
SCRIPT = """
import sys, numpy as np
from jaxtopics.cli.runtime import start_jax
writes = start_jax(distributed=sys.argv[2] == "hosts")
import jax
from jaxtopics import Embedder, Labeler
from jaxtopics.io import storage
from jaxtopics.cli import main
storage.SNAPSHOT_SECONDS = 0
folder, texts = sys.argv[1], open(sys.argv[3]).read().splitlines()
flags = "--preset=paper --model=prodlda --num_topics=3 --num_seeds=3 --epochs=2".split()
assert main(["fit", sys.argv[3], f"--out={folder}", *flags]) == 0
Embedder().embed(texts[::2])  # so that the next call finds some in the first process's cache
embeddings = Embedder().embed(texts)
scores = [phrases[0].score for phrases in Labeler.load().label(texts)]
if writes:
    np.savez(f"{folder}/more.npz", embeddings=embeddings, scores=scores, devices=jax.device_count())
"""


@pytest.fixture(scope="module")
def launch(python, tmp_path_factory):
    folder = tmp_path_factory.mktemp("devices")
    (folder / "texts.txt").write_text("\n".join(sentences()[0]))

    def run(name, **environment):
        environment |= {"JAX_PLATFORMS": "cpu", "JAXTOPICS_CACHE": str(tmp_path_factory.mktemp("cache"))}
        python("-c", SCRIPT, folder / name, name, folder / "texts.txt", **environment)
        return folder / name

    return run


@pytest.fixture(scope="module")
def alone(launch):
    return launch("alone")


def assert_agree(folder, alone):
    ours, theirs = (np.load(own / "more.npz") for own in (folder, alone))
    assert (ours["devices"], theirs["devices"]) == (2, 1)
    np.testing.assert_allclose(ours["embeddings"], theirs["embeddings"], atol=1e-3)
    np.testing.assert_allclose(ours["scores"], theirs["scores"], atol=1e-2)
    for pair in zip(*(TopicModel.load(own).result_.ensemble.networks for own in (folder, alone)), strict=True):
        np.testing.assert_allclose(*(network.params["beta"] for network in pair), atol=1e-4)
    assert len(pd.read_csv(folder / "documents.csv")) == 90 and "resume" not in os.listdir(folder)


def test_two_devices_equal_one(launch, alone):
    assert_agree(launch("devices", JAX_NUM_CPU_DEVICES="2"), alone)


def test_two_processes_on_loopback_equal_one(launch, alone):
    with socket.create_server(("127.0.0.1", 0)) as spare:
        address = f"127.0.0.1:{spare.getsockname()[1]}"
    shared = {"JAX_COORDINATOR_ADDRESS": address, "JAX_COORDINATOR_BIND_ADDRESS": address, "JAX_NUM_PROCESSES": "2"}
    with ThreadPoolExecutor(2) as pool:
        folder, _ = pool.map(lambda index: launch("hosts", JAX_PROCESS_ID=index, **shared), "01")
    assert_agree(folder, alone)


@pytest.mark.parametrize(
    ("own", "files"),
    [
        ("0::/", {"memory.max": "2000000"}),
        ("0::/slurm/job_1/step_0", {"slurm/job_1/memory.max": "2000000", "slurm/job_1/step_0/memory.max": "max"}),
        ("5:cpu:/\n4:memory:/docker/a", {"memory/memory.limit_in_bytes": "2000000"}),
    ],
)
def test_a_container_s_or_slurm_s_limit_counts(tmp_path, monkeypatch, own, files):
    for name, content in {"own": own, **files}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content)
    monkeypatch.setattr(devices, "OWN_GROUPS", tmp_path / "own")
    monkeypatch.setattr(devices, "GROUPS", tmp_path)
    assert devices.host_memory() == 2_000_000


@pytest.mark.parametrize(
    ("capabilities", "dtype"),
    [(["gfx942"], "bfloat16"), (["gfx906"], "float32"), (["9.0", "8.0"], "bfloat16"), (["9.0", "7.5"], "float32")],
)
def test_unlike_gpus_get_what_the_least_of_them_can_do(monkeypatch, capabilities, dtype):
    gpus = [
        SimpleNamespace(platform="gpu", compute_capability=own, memory_stats=partial(dict, bytes_limit=2**34 // number))
        for number, own in enumerate(capabilities, 1)
    ]
    monkeypatch.setattr("jax.local_devices", lambda: gpus)
    assert (product_dtype.__wrapped__(), devices.memory()) == (dtype, 2**34 // len(gpus))


def test_distributed_with_no_launcher_is_one_line(python):
    script = "import sys; from jaxtopics.cli import main; sys.stderr = sys.stdout; "
    script += (
        "import jax._src.clusters as known; known.ClusterEnv._cluster_types.clear(); "  # some ask a cloud's servers
    )
    said = python("-c", script + "assert main(['label', '--distributed']) == 2", stdin="red")
    assert said.count("\n") == 1 and "srun" in said
