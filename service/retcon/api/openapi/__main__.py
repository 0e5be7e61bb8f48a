"""`make spec` runs this."""

import sys

from .document import as_yaml, describe

sys.stdout.buffer.write(as_yaml(describe()).encode())
