import json

import pytest
import rfc8785
from hypothesis import example, given, settings
from hypothesis import strategies as st

from retcon_events import canonical

SAFE = 2**53 - 1
texts = st.text(max_size=6) | st.text('\x00\x08\x1f\x7f"\\/:,[1.e\u2028\ud7ff\ue000\uffff\U00010000😀', max_size=4)
numbers = st.integers() | st.integers(SAFE - 2, SAFE + 2) | st.integers(-SAFE - 2, -SAFE + 2)
numbers |= st.floats(allow_nan=False, allow_infinity=False) | st.integers(-(10**22), 10**22).map(float)
values = st.recursive(
    st.none() | st.booleans() | numbers | texts,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3),
    max_leaves=4,
)


def reference(document):
    """As the rfc8785 package has it, provided that it can also encode its own output again."""
    return rfc8785.dumps(json.loads(rfc8785.dumps(document)))


@settings(derandomize=True, database=None, deadline=None, max_examples=600)
@given(st.dictionaries(texts, values, max_size=2))
@example({"\uffff": 1, "😀": 2})
@example({"a": [-0.0, 1.0, 1e21, 1e-7, 0.000001, 5e-324]})
@example({chr(code): chr(code) for code in range(0x100)})
def test_it_agrees_with_the_rfc8785_package(document):
    try:
        expected = reference(document)
    except ValueError:
        with pytest.raises(rfc8785.IntegerDomainError):
            canonical(document)
    else:
        assert canonical(document) == expected == rfc8785.dumps(document)


@pytest.mark.parametrize("value", [SAFE + 1, -SAFE - 1, 10**30, 1e18, -1e20, "\ud800"], ids=ascii)
def test_what_a_reader_could_not_hash_again_is_refused(value):
    with pytest.raises(ValueError, match=r"safe integer|surrogate"):
        canonical({"a": [value]})


def test_a_long_number_in_a_string_is_only_text():
    assert canonical({"a": "[123456789012345678901"}) == b'{"a":"[123456789012345678901"}'
