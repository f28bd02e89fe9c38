"""The quick scans of a file's bytes agree with regular expressions, wherever a piece ends."""

import re
from unittest.mock import patch

from hypothesis import given, settings
from hypothesis import strategies as st

from lrlib.data.tables import scan


@settings(max_examples=300)
@given(st.text('07, "a\r\n', min_size=2, max_size=12).map(str.encode), st.integers(1, 5))
def test_scans_find_what_regular_expressions_do(text, size):
    with patch.object(scan, "PIECE", size):
        zero = bool(re.search(rb'(^|[, "\r\n])0\d', text))
        assert scan.scan(text, ",") == (b'"' in text, b", " in text, zero)
        assert scan.count(text, ",") == text.count(b",")
        assert scan.has_lone_return(text) == bool(re.search(rb"\r[^\n]", text))
