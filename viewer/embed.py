"""Turn the page's files into a C table: embed.py HEADER FOLDER FILE... defines page_files."""

import sys
from pathlib import Path

TYPES = {
    ".css": "text/css; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".json": "application/json",
    ".png": "image/png",
    ".svg": "image/svg+xml",
}

header, folder, *files = (Path(word).resolve() for word in sys.argv[1:])
rows = []
for file in files:
    content = file.read_bytes()
    text = "".join(f"\\{byte:03o}" for byte in content)
    path = file.relative_to(folder).as_posix()
    rows.append(f'    {{"/{path}", "{TYPES[file.suffix]}", "{text}", {len(content)}}},\n')
header.write_text(f"static const page_file page_files[] = {{\n{''.join(rows)}}};\n")
