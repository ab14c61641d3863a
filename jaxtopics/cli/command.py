"""Commands whose absl flags come from the dataclasses in `settings`."""

import difflib
import os
import textwrap
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import Field, dataclass, fields
from pathlib import Path
from typing import Any

from absl import flags

from jaxtopics.errors import InputError, require
from jaxtopics.settings import SWITCH

KNOWN_FORMATS = ".csv .tsv .json .jsonl .ndjson .npy .npz .xlsx .xls .ods .parquet .html .gz".split()


def _reads(source: str | Path, file: Path) -> bool:
    """Whether `file` is an input, under any name: or is in one that is a folder, or is piped in."""
    if source == "-":
        with suppress(OSError):  # standard input may be closed
            return os.path.samestat(os.fstat(0), file.stat())
    return os.path.exists(source) and any(map(Path(source).samefile, [file, *file.resolve().parents]))


def check_out(out: str | None, *inputs: str | Path | None, names: Sequence[str] = (".",)) -> Path:
    """Refuse an `--out` that would replace an input.

    Args:
        out: The flag.
        *inputs: Files or folders, `-`, or None.
        names: What will be written in it. By default, itself.

    Returns:
        Its path.
    """
    if not out:
        raise InputError("Say where to write, with --out.")
    for target in filter(Path.is_file, (Path(out) / name for name in names)):
        # A folder of texts may hold the folder that a fit of them writes.
        for path in (path for path in inputs if path and (target == Path(out) or not os.path.isdir(path))):
            require(not _reads(path, target), f"--out={out} would overwrite the input {path}. Write somewhere else.")
    return Path(out)


def check_out_file(out: str | None, *inputs: str | Path | None, formats: Sequence[str]) -> Path:
    """Check `--out` as one file that we may write.

    Args:
        out: The flag.
        *inputs: Files or folders that it must not replace.
        formats: The suffixes that the command writes. Another known format's is refused.

    Returns:
        Its path.
    """
    from jaxtopics.io.folders import check_file

    require(out != "-", "--out takes a file's name. Without it, a table goes to stdout.")
    file = check_out(out, *inputs)
    require(
        file.suffix.lower() in formats or file.suffix.lower() not in KNOWN_FORMATS,
        f"This command does not write {file.suffix} files. Give --out a name that ends in {formats[0]}.",
    )
    return check_file(file.resolve() if file.is_symlink() else file)


def _parsed(spec: Field, text: Any) -> Any:
    """A flag's value; or a list of values, for one that repeats."""
    if isinstance(text, list):
        return [_parsed(spec, each) for each in text]
    kind = spec.metadata["kind"]
    try:
        return kind.parse(text)
    except ValueError as error:
        raise InputError(f"--{spec.name} must be {kind.description}, not {text!r}.") from error


@dataclass(frozen=True)
class Command:
    """`action` takes the positional arguments, then for each of `groups` a dict of the flags that were given."""

    action: Callable[..., None]
    arguments: Sequence[str]
    groups: Sequence[type]

    @property
    def summary(self) -> str:
        """The command's line in the overview."""
        return (self.action.__doc__ or "").splitlines()[0]

    def _specs(self) -> dict[str, Field]:
        return {spec.name: spec for group in self.groups for spec in fields(group)}

    def help(self, name: str) -> str:
        """Describe the command.

        Args:
            name: What it is called by.

        Returns:
            The text of `--help`.
        """
        lines = [f"Usage: jaxtopics {' '.join([name, *self.arguments])} [flags]", "", self.summary, ""]
        for flag, spec in self._specs().items():
            default = ",".join(map(str, spec.default)) if isinstance(spec.default, tuple) else spec.default
            text = spec.metadata["help"] + (
                "" if default is None or default is False or default == "" else f" [{default}]"
            )
            label = f"  --[no]{flag}" if spec.default is True else f"  --{flag}"
            lines += textwrap.wrap(text, 110, initial_indent=f"{label:<21}", subsequent_indent=" " * 21)
        return "\n".join([*lines, f"{'  --flagfile':<21}Read more flags from a file, one a line."])

    def run(self, name: str, words: Sequence[str]) -> None:
        """Parse the command line, and call the action.

        Args:
            name: What the command is called by.
            words: What follows that.
        """
        if "--help" in words or "-h" in words:
            print(self.help(name))
            return
        values, specs = flags.FlagValues(), self._specs()
        values.set_gnu_getopt()
        for flag, spec in specs.items():
            define_text = flags.DEFINE_multi_string if spec.metadata["repeats"] else flags.DEFINE_string
            define = flags.DEFINE_bool if spec.metadata["kind"] is SWITCH else define_text
            define(flag, None, spec.metadata["help"], flag_values=values)
        try:
            _, *positional = values([name, *words])
        except flags.UnrecognizedFlagError as error:
            hint = "".join(f" Did you mean --{flag}?" for flag in difflib.get_close_matches(error.flagname, specs, 1))
            raise InputError(f"{name} has no flag --{error.flagname}.{hint or ' See --help.'}") from error
        except flags.Error as error:
            raise InputError(str(error)) from error
        least = sum(not argument.startswith("[") for argument in self.arguments)
        require(
            least <= len(positional) <= len(self.arguments),
            f"Usage: jaxtopics {name} {' '.join(self.arguments)} [flags]",
        )

        options = [
            {spec.name: _parsed(spec, values[spec.name].value) for spec in fields(group) if values[spec.name].present}
            for group in self.groups
        ]
        self.action(*positional, *[None] * (len(self.arguments) - len(positional)), *options)
