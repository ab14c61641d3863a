"""A model's files from the Hugging Face hub: all that were asked for, or an error that names the cause."""

from contextlib import suppress
from pathlib import Path

import huggingface_hub as hub
from huggingface_hub import errors

from jaxtopics.errors import InputError

OTHER_RUNTIMES = ["onnx/*", "openvino/*"]
SENTENCE_FILES = ("modules.json", "sentence_bert_config.json")  # those that transformers alone does not download
NO_ENCODER = "or use --model=prodlda, which needs no encoder"


def snapshot(name: str, revision: str | None, patterns: list[str]) -> Path:
    """Get a model's files, with no request to the hub if its cache is known to hold them all.

    Args:
        name: The model's, on the hub.
        revision: A commit; by default the one that is cached, or else the latest.
        patterns: Which files.

    Returns:
        Their folder, whose name is the commit.
    """
    wanted: dict = {"revision": revision, "allow_patterns": patterns, "ignore_patterns": OTHER_RUNTIMES}
    try:
        if _is_listed(name, revision):
            with suppress(errors.LocalEntryNotFoundError):
                return Path(hub.snapshot_download(name, local_files_only=True, **wanted))
        folder = Path(hub.snapshot_download(name, **wanted))
        # With no network, and no listing to check it against, the hub's library gives whatever part is cached.
        if _is_listed(name, folder.name) or all(
            hub.try_to_load_from_cache(name, file, revision=folder.name) for file in SENTENCE_FILES
        ):
            return folder
        raise errors.LocalEntryNotFoundError("Only a part is cached.")
    except (errors.HFValidationError, errors.HTTPError, errors.LocalEntryNotFoundError) as error:
        raise InputError(f"The encoder {name} {_cause(error)}.") from error


def _is_listed(name: str, revision: str | None) -> bool:
    """Whether the cache has the hub's list of the model's files."""
    with suppress(errors.CachedRepoTreeNotFoundError):
        return bool(hub.get_cached_repo_tree(name, revision=revision))
    return False


def _cause(error: BaseException) -> str:
    """The rest of a sentence about the encoder."""
    if isinstance(error, errors.LocalEntryNotFoundError) and error.__cause__:
        error = error.__cause__
    if isinstance(error, errors.GatedRepoError):
        return "is gated. Accept its terms on its page at huggingface.co, and run hf auth login"
    if isinstance(error, errors.HFValidationError | errors.RepositoryNotFoundError):
        return "is neither a folder nor a model on the hub. If it is private, run hf auth login"
    if isinstance(error, errors.RevisionNotFoundError):
        return "no longer has, on the hub, the revision that this model was fitted with"
    if isinstance(error, errors.HfHubHTTPError):
        answer = f"{error.response.status_code} {error.response.reason_phrase}"
        return f"could not be downloaded: the hub answered {answer}. Try again later, {NO_ENCODER}"
    if type(error).__name__ == "ProxyError":
        return f"could not be downloaded: the proxy refused ({error}). Check HTTPS_PROXY, {NO_ENCODER}"
    return f"is not cached and could not be downloaded. Connect to the network, {NO_ENCODER}"
