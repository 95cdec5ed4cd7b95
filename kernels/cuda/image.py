"""Compile device code into a C array: image.py SOURCE OUTPUT DEPFILE [NVCC ARGUMENT...].

The array, muster_image_NAME for the source NAME.c, holds a fatbin. Without NVCC it is empty.
Where warnings are errors, so is a kernel that spills registers.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

source, output, depfile = map(Path, sys.argv[1:4])
nvcc = sys.argv[4:]


def run_nvcc(*words: str | Path) -> None:
    if subprocess.call([*nvcc, "--fatbin", *words]):
        sys.exit(1)


if nvcc:
    fatbin = output.with_suffix(".fatbin")
    dependencies = ["-MD", "-MF", str(depfile), "-MT", str(output)]
    with tempfile.TemporaryDirectory() as kept:
        run_nvcc(*dependencies, "--keep", "--keep-dir", kept, "-x", "cu", source, "-o", fatbin)
        # A pass of its own, since an image records ptxas's options and must equal a user's build.
        if "--Werror=all-warnings" in nvcc:
            (ptx,) = Path(kept).glob("*.ptx")
            run_nvcc("--ptxas-options=--warn-on-spills", ptx, "-o", Path(kept, "checked.fatbin"))
    image = fatbin.read_bytes()
else:
    depfile.write_text(f"{output}:\n")
    image = bytes(16)

lines = (",".join(map(str, image[start : start + 32])) for start in range(0, len(image), 32))
values = ",\n".join(lines)
output.write_text(
    f"_Alignas(16) const unsigned char muster_image_{source.stem}[] = {{\n{values}}};\n"
)
