"""When two spellings are one label. Reading a file and predicting from it must agree on this."""

import unicodedata


def plain(text: str) -> str:
    """What is left when case and the width of letters are ignored."""
    return unicodedata.normalize("NFKC", text).casefold()


def loosely(label: object) -> str:
    """What is left when spacing and a final full stop are ignored too."""
    return "".join(plain(str(label)).split()).rstrip(".")
