import os
import subprocess
import sys
from pathlib import Path

import pytest
from jaxtyping import install_import_hook

# Shape annotations in the heart of the library are enforced, and silent broadcasting is an error.
install_import_hook(["jaxtopics.ntm.prior", "jaxtopics.ntm.decoder", "jaxtopics.ntm.objective"], "beartype.beartype")
os.environ["JAX_NUMPY_RANK_PROMOTION"] = "raise"

from tests.planted import plant  # noqa: E402

ROOT = Path(__file__).parents[1]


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
