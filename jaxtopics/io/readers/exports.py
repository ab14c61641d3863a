"""What our users export from other tools: survey tables, bibliographies and chats."""

import logging
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from jaxtopics.errors import InputError, require
from jaxtopics.io.readers.columns import TEXT, Row, fold

logger = logging.getLogger(__name__)

# Qualtrics' names for its own columns, and the wording that it puts below each.
QUALTRICS = {("StartDate", "Start Date"), ("ResponseId", "Response ID"), ("V1", "ResponseID")}
SURVEYMONKEY = {"respondent id", "collector id"}  # its own columns, which are blank in the second row

# Our columns, and rispy's names for the tags that may hold each.
BIBLIOGRAPHY = {
    "title": ("title", "primary_title", "document_title"),
    "abstract": ("abstract", "notes_abstract"),
    "year": ("year", "publication_year", "date"),
    "authors": ("authors", "first_authors"),
    "source": ("journal_name", "secondary_title", "publication_name"),
    "doi": ("doi",),
}
RECORD_START = re.compile(r"^(?:TY  - [A-Za-z][A-Za-z ]*|(?P<web_of_science>PT [A-Z]))\s*$", re.MULTILINE)

# "[01/05/23, 9:00:00 AM] " on an iPhone, and "1/5/23, 09:00 - " on Android. Each locale adds its own words.
_DATE = r"\d{1,4}(?:\u200f?[./-] ?\d{1,4}){2}"
_CLOCK = r"\d{1,2}(?:[:.]| h )\d\d(?:[:.]\d\d)?"
_WORDS = r"[^\d\]:–-]{0,12}?"
_TIME = f"{_DATE}{_WORDS}{_CLOCK}{_WORDS}|{_CLOCK}{_WORDS}{_DATE}"
_SENDER = r'[^:"“„«]{1,80}'
MESSAGE = re.compile(
    rf"[\u200e\u200f]?\[?(?P<time>{_TIME})(?:\] | [-–] )(?:(?P<sender>{_SENDER}):(?: |$))?(?P<text>.*)"
)


def survey_header(rows: list[list[str]], wanted: str | None) -> tuple[list[str], int]:
    """Read a header that may be a survey tool's, which goes on for two or three rows.

    Args:
        rows: The header, and the rows below it.
        wanted: The text column. It may be a question's wording, from the second row.

    Returns:
        The columns' names, and how many rows they take.
    """
    filled = [number for number, cells in enumerate(rows) if any(map(str.strip, cells))][:3]
    header, second, third = [*(rows[number] for number in filled), [], []][:3]
    below = dict(zip(header, second, strict=False))
    has_ids = any(cell.startswith('{"ImportId":') for cell in third)
    is_translated = "ResponseId" in below and bool(re.fullmatch(r"\D+", below.get("StartDate", "")))
    if has_ids or is_translated or QUALTRICS.intersection(below.items()):
        asked = [wording for wording in second if wanted and fold(wording) == fold(wanted)]
        names = [wording if wording in asked else name for name, wording in zip(header, second, strict=False)]
        return names + header[len(names) :], filled[1 + has_ids] + 1
    blank = {fold(name.replace("_", " ")) for name, cell in below.items() if not cell.strip()}
    if "Open-Ended Response" in second or blank >= SURVEYMONKEY:
        # A question with several answers is named once, and each answer below it.
        names = [name or answer for name, answer in zip(header, second, strict=False)]
        return names + header[len(second) :], filled[1] + 1
    return header, 1


def is_bibliography(head: list[str]) -> bool:
    """Whether a text file starts as RIS or Web of Science's tagged format does.

    Args:
        head: Its first lines.

    Returns:
        True if a record starts near the top, and some line has the tag of a title, an author or an abstract.
    """
    return any(map(RECORD_START.match, head[:12])) and any(re.match(r"(TI|T1|AU|A1|AB) ", line) for line in head)


def bibliography_rows(lines: Iterable[str], path: Path) -> Iterator[Row]:
    """Read RIS, or Web of Science's tagged format.

    Args:
        lines: The whole file.
        path: Its name, for messages.

    Yields:
        A row for each record: the columns of BIBLIOGRAPHY, and a text that is its title and abstract.
    """
    import rispy

    content = "".join(line.lstrip("\ufeff").rstrip("\r\n") + "\n" for line in lines)
    starts = list(RECORD_START.finditer(content))
    require(starts, f"{path} has no RIS or Web of Science records.")
    parser = rispy.WokParser if starts[0]["web_of_science"] else rispy.RisParser
    repeated = [*parser.DEFAULT_LIST_TAGS, "AB", "N2"]  # an abstract may have a tag for each paragraph
    try:
        records = rispy.loads(content[starts[0].start() :], implementation=parser, list_tags=repeated)
    except (rispy.parser.ParseError, KeyError, AttributeError, TypeError) as error:
        raise InputError(f"{path} is not a bibliography that can be read. Export it again.") from error
    require(len(records) == len(starts), f"A record in {path} does not end with ER. Export it again.")
    for record in records:
        found = {name: next(filter(None, map(record.get, tags)), "") for name, tags in BIBLIOGRAPHY.items()}
        row = {
            name: value if isinstance(value, str) else ("; " if name == "authors" else " ").join(value)
            for name, value in found.items()
        }
        yield row | {"year": row["year"][:4], TEXT: f"{row['title']}\n\n{row['abstract']}".strip()}


def is_chat(head: list[str]) -> bool:
    """Whether a text file is WhatsApp's export.

    Args:
        head: Its first lines.

    Returns:
        True if it starts with a time, and most of its timed lines name a sender.
    """
    lines = [MESSAGE.match(line.rstrip("\r\n")) for line in head if line.strip()]
    senders = [bool(message["sender"]) for message in lines if message]
    return bool(lines and lines[0]) and 2 * sum(senders) > len(senders)


def chat_rows(lines: Iterable[str], path: Path) -> Iterator[Row]:
    """Read WhatsApp's export, less the app's own notices.

    Args:
        lines: The whole file. A line with no time goes on with the message above.
        path: Its name, for the log.

    Yields:
        A row of `time`, `sender` and `text` for each message.
    """
    messages: list[tuple[re.Match[str], list[str]]] = []
    for line in (line.rstrip("\r\n") for line in lines):
        if message := MESSAGE.match(line):
            messages.append((message, [message["text"]]))
        elif messages:
            messages[-1][1].append(line)
    notices = 0
    for message, parts in messages:
        text = "\n".join(parts).strip()
        # A notice is one line. It has no sender on Android, and starts with an invisible mark on an iPhone.
        if "\n" not in text and (not message["sender"] or text.startswith("\u200e")):
            notices += 1
        else:
            yield {"time": message["time"], "sender": message["sender"] or "", TEXT: text}
    if notices:
        logger.info("%d line(s) of %s are the app's own notices, and are not read.", notices, path)
