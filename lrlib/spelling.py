"""When two spellings are one label. Reading a file and predicting from it must agree on this."""

import re
import unicodedata

# As short as symbols, but people type these answers in either case.
SHORT_ANSWERS = {"y", "n", "t", "f", "m", "no", "ok", "ja", "si", "sí", "sì", "да"}

CURRENCY_SIGNS = "$¢£¥฿\u20a0-\u20c0"  # for a character class

_INVISIBLE = dict.fromkeys([0, 0x1A, 0x200B, 0xFEFF]) | {ord("−"): "-"}


def normalised_spaces(text: str) -> str:
    """Without padding, doubled spaces or invisible marks, and with accents joined to letters."""
    if not (text.isascii() and text.isprintable()):
        text = unicodedata.normalize("NFC", text).translate(_INVISIBLE)
    return " ".join(text.split())


def normalised_width(text: str) -> str:
    """With full-width forms made ordinary. NFKC on all of it would also turn 12¹ into 121."""
    if text.isascii():
        return text
    return re.sub("[\uff00-\uffef]+", lambda run: unicodedata.normalize("NFKC", run[0]), text)


def case_folded(text: str) -> str:
    """What is left when case and the width of letters are ignored."""
    return normalised_width(text).casefold()


def label_key(label: object) -> str:
    """What two spellings of one label share.

    Width, spacing and a final full stop never count. Case counts only in symbols: `Yes` is
    `YES`, but `CO` is not `Co`, and `mWh` is not `MWh`.
    """
    text = normalised_width(normalised_spaces(str(label))).removesuffix(".")
    key = re.sub(r"(?<!\d) | (?!\d)", "", text)  # "1 1/2" is not "11/2"
    return key if _is_symbol(text) and key.casefold() not in SHORT_ANSWERS else key.casefold()


def alphabetical_key(label: object) -> tuple[str, str]:
    """The order of levels. It picks a model's reference level, so it must never change."""
    return "".join(str(label).casefold().split()), str(label)


def _is_symbol(text: str) -> bool:
    """Whether it has no word of three letters, or has a short one in mixed case."""
    words = re.findall(r"[^\W\d_]+", text)
    return all(len(word) < 3 for word in words) or any(
        len(word) < 5 and not (word.islower() or word.isupper() or word.istitle()) for word in words
    )
