"""A pretrained model's tokenizer, as transformers would build it.

Importing transformers takes a second, and 16 beside PyTorch for CUDA, so the usual files are read without it.
"""

import os
from pathlib import Path

from tokenizers import Tokenizer
from tokenizers.normalizers import BertNormalizer

AS_SAVED = ("PreTrainedTokenizerFast", "TokenizersBackend")
WORD_PIECE = ("BertTokenizer", "BertTokenizerFast", "MPNetTokenizer", "MPNetTokenizerFast")


def load_tokenizer(folder: Path, settings: dict) -> Tokenizer:
    """Load a tokenizer that neither pads nor truncates.

    Args:
        folder: The model's.
        settings: Its `tokenizer_config.json`.

    Returns:
        The tokenizer.
    """
    file, kind = folder / "tokenizer.json", settings.get("tokenizer_class")
    if file.exists() and kind in AS_SAVED + WORD_PIECE:
        tokenizer = Tokenizer.from_file(str(file))
        if kind in WORD_PIECE:  # for these, the settings overrule the file
            tokenizer.normalizer = BertNormalizer(
                handle_chinese_chars=settings.get("tokenize_chinese_chars", True),
                strip_accents=settings.get("strip_accents"),
                lowercase=settings.get("do_lower_case", True),
            )
    else:
        os.environ.setdefault("TRANSFORMERS_NO_ADVISORY_WARNINGS", "1")  # or it says that PyTorch is missing
        from transformers import AutoTokenizer

        tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False).backend_tokenizer
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer
