import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from jaxtyping import install_import_hook

# Shape annotations in the heart of the library are enforced, and silent broadcasting is an error.
CHECKED = ("prior", "decoder", "objective", "support.kernels")
install_import_hook([f"jaxtopics.ntm.{name}" for name in CHECKED], "beartype.beartype")
os.environ["JAX_NUMPY_RANK_PROMOTION"] = "raise"
os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")  # workers and their subprocesses share a GPU
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the workers fill the cores already
# Compiling is most of the tests' time, so the workers and their subprocesses share what they compile, and XLA
# optimises it only for tests that ask: see `optimized`.
os.environ.setdefault("JAX_DISABLE_MOST_OPTIMIZATIONS", "1")
COMPILED = tempfile.TemporaryDirectory()
os.environ.setdefault("JAX_COMPILATION_CACHE_DIR", COMPILED.name)
os.environ["JAX_PERSISTENT_CACHE_MIN_COMPILE_TIME_SECS"] = "0"

from tests.planted import plant  # noqa: E402

ROOT = Path(__file__).parents[1]


def pytest_addoption(parser):
    parser.addoption("--as_accelerator", action="store_true", help="On a CPU, take an accelerator's paths throughout.")


@pytest.fixture(scope="session", autouse=True)
def paths_of_the_option(request):
    with pytest.MonkeyPatch.context() as patch:
        if request.config.getoption("as_accelerator"):
            patch.setattr("jaxtopics.devices.on_cpu", lambda: False)
        yield


@pytest.fixture(params=["cpu", "accelerator"])
def either_device(request, monkeypatch):
    """Take each kind of device's paths in turn, on whichever device is at hand."""
    monkeypatch.setattr("jaxtopics.devices.on_cpu", lambda: request.param == "cpu")
    return request.param


@pytest.fixture
def full_precision():
    """For tests that compare two programs for training, whose products a GPU would round. It holds in all threads."""
    import jax

    before = jax.config.jax_default_matmul_precision
    jax.config.update("jax_default_matmul_precision", "highest")
    yield
    jax.config.update("jax_default_matmul_precision", before)


@pytest.fixture
def optimized():
    """Compile as a user's run does. For tests of digits that vectorised code could change, and for long trainings."""
    import jax

    before = jax.config.read("jax_disable_most_optimizations")
    jax.config.update("jax_disable_most_optimizations", False)
    jax.clear_caches()
    yield
    jax.config.update("jax_disable_most_optimizations", before)


@pytest.fixture
def short_training(monkeypatch):
    """A fit that is given no epochs takes a sixth of its usual steps, which is plenty for planted topics."""
    monkeypatch.setattr("jaxtopics.training.train.STEPS", 100)


def skip_if_offline(message):
    """Only where the run says that it is offline: anywhere else, a failed download is a failure."""
    if os.environ.get("HF_HUB_OFFLINE") == "1" and "is not cached and could not be downloaded" in message:
        pytest.skip("HF_HUB_OFFLINE is set, and the encoder is not cached")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    try:
        return (yield)
    except Exception as error:
        skip_if_offline(str(error))
        raise


pytest_runtest_setup = pytest_runtest_call


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    os.environ["JAXTOPICS_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session")
def data_dir():
    if not os.environ.get("JAXTOPICS_DATA"):
        pytest.skip("JAXTOPICS_DATA does not name a folder of corpora")
    return Path(os.environ["JAXTOPICS_DATA"])


@pytest.fixture(scope="session")
def nltk_tagger():
    from jaxtopics import InputError
    from jaxtopics.titlepath.tags import nltk_tagger

    try:
        return nltk_tagger()
    except InputError as error:
        pytest.skip(str(error))


@pytest.fixture(scope="session")
def planted():
    return plant()


@pytest.fixture(scope="session")
def model(planted):
    """Shared: tests must not change it."""
    from jaxtopics import TopicModel

    return TopicModel(4, num_seeds=2).fit(planted.texts, embeddings=planted.embeddings)


@pytest.fixture(scope="session")
def python():
    """Run Python in a process of its own, and return what it printed."""

    def run(*arguments, stdin=None, **environment):
        done = subprocess.run(
            [sys.executable, *map(str, arguments)],
            cwd=ROOT,
            env=os.environ | environment,
            input=stdin,
            capture_output=True,
            text=True,
            timeout=240,
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


@pytest.fixture
def compiled():
    """The programs that XLA compiles during a test."""
    import jax

    names = []

    def note(event, *_, fun_name=None, **__):
        names.extend([fun_name] * event.endswith("backend_compile_duration"))

    jax.monitoring.register_event_time_span_listener(note)
    jax.jit(lambda: 0)()
    assert names.pop()  # JAX still calls the event so
    yield names
    jax.monitoring.unregister_event_time_span_listener(note)


@pytest.fixture
def command(capsys):
    """Run `jaxtopics`, check its exit status, and return stdout and stderr."""
    from jaxtopics.cli import main

    def run(*arguments, status=0):
        code = main(list(map(str, arguments)))
        captured = capsys.readouterr()
        assert code == status, captured.err
        return captured

    return run
