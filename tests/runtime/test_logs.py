import pytest

from retcon.runtime.logs import redact


@pytest.mark.parametrize(
    ("line", "redacted"),
    [
        ("GET /review/e1?ticket=s3cret failed", "GET /review/e1?[redacted] failed"),
        ("line: 'GET /s?after=3&ticket=s3cret HTTP/9'", "line: 'GET /s?[redacted] HTTP/9'"),
        ("GET /s?%74icket=s3cret", "GET /s?[redacted]"),
        ("GET /s?a='&ticket=s3cret", "GET /s?[redacted]"),
        ("GET /s?x&ticket=s3cret", "GET /s?[redacted]"),
        ("header 'authorization: bearer s3cret'", "header 'authorization: bearer [redacted]'"),
        ("at rediss://user:s3@cret@store:6379/0", "at rediss://[redacted]@store:6379/0"),
        ("at unix:///run/s.sock?password=s3cret", "at unix:///run/s.sock?[redacted]"),
    ],
)
def test_credentials_are_taken_out_of_a_line(line, redacted):
    assert redact(line) == redacted


@pytest.mark.parametrize("line", ["Is it up? See http://127.0.0.1:8000/readyz", "version=3 at redis://store:6379/0"])
def test_other_lines_stay_as_they_are(line):
    assert redact(line) == line
