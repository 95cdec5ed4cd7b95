"""Join files in a C header: embed.py FILE... HEADER defines a NUL-ended array named as HEADER."""

import sys
from pathlib import Path

*sources, header = map(Path, sys.argv[1:])
text = b"".join(source.read_bytes() for source in sources)
values = ", ".join(f"'\\x{byte:02x}'" for byte in text + b"\0")
header.write_text(f"static const char {header.stem}[] = {{{values}}};\n")
