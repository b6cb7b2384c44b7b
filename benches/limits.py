#!/usr/bin/env python3
"""Feeds the program hostile sizes under a 2 GB cap on its address space, for a minute each.

Exits with 1 unless every run finishes, or is refused with the limit named.
"""

import multiprocessing
import os
import resource
import subprocess
import tempfile
import threading
import time
import zipfile
import zlib
from pathlib import Path

import common

MB = 1_000_000
MEMORY = 2000 * MB
SECONDS = 60


def write_samples(data: Path, folder: Path) -> None:
    articles = sorted((data / "wikipedia").iterdir())
    text = b"\n\n".join(path.read_bytes() for path in articles)[: 50 * MB].decode(errors="ignore")
    (folder / "small.txt").write_bytes(articles[0].read_bytes())
    (folder / "large.txt").write_text(text, encoding="utf-8")
    (folder / "unspaced.txt").write_text("".join(filter(str.isalpha, text[: 5 * MB])) * 12, encoding="utf-8")
    (folder / "repeated.txt").write_text("river " * 1_000_000)
    (folder / "repeated-too.txt").write_text("river " * 1_000_000)
    for name, member, megabytes in [("bomb.zip", "a.txt", 600), ("bomb.docx", "word/document.xml", 400)]:
        with zipfile.ZipFile(folder / name, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            if name.endswith(".docx"):
                archive.writestr("[Content_Types].xml", "<Types/>")
            with archive.open(member, "w") as stream:
                stream.writelines([b"<a/>" * (MB // 4)] * megabytes)
    page = zlib.compress(b"q " * (40 * MB), 1)
    (folder / "bomb.pdf").write_bytes(
        b"%%PDF-1.4\n1 0 obj << /Type /Catalog /Pages 2 0 R >> endobj\n"
        b"2 0 obj << /Type /Pages /Kids [3 0 R] /Count 1 >> endobj\n"
        b"3 0 obj << /Type /Page /Parent 2 0 R /Contents 4 0 R >> endobj\n"
        b"4 0 obj << /Filter /FlateDecode /Length %d >> stream\n%s\nendstream endobj\n"
        b"trailer << /Root 1 0 R >>\n%%%%EOF" % (len(page), page)
    )


def run(command: str, folder: Path) -> tuple[str, float, float, int, str]:
    """The command, its wall and CPU seconds, its peak memory in MB, and how it ended."""
    start = time.perf_counter()
    child = subprocess.Popen(
        [common.binary(), *command.split()],
        cwd=folder,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY)),
    )
    clock = threading.Timer(SECONDS, child.kill)
    clock.start()
    message = child.stderr.read() if child.stderr else b""
    _, status, usage = os.wait4(child.pid, 0)
    clock.cancel()
    child.returncode = os.waitstatus_to_exitcode(status)
    errors = [line for line in message.decode().splitlines() if line.startswith("error")]
    if child.returncode == 0:
        ending = "finished"
    elif child.returncode == 2 and errors and "limit" in errors[0]:
        ending = "refused: " + errors[0].rsplit(": ", 1)[-1]
    else:
        ending = f"FAILED with {child.returncode}: {message.decode()[-200:]!r}"
    return f"`{command}`", time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss // 1000, ending


COMMANDS = [
    "ingest --index large large.txt",
    "query --index large small.txt",
    "ingest --index small small.txt repeated.txt",
    "query --index small large.txt",
    "compare large.txt large.txt",
    "ingest --index unspaced unspaced.txt",
    "query --index unspaced unspaced.txt",
    "compare unspaced.txt unspaced.txt",
    "compare repeated.txt repeated.txt",
    "query --index small repeated-too.txt",
    "ingest --index small bomb.zip",
    "ingest --index small bomb.docx",
    "ingest --index small bomb.pdf",
]


def main() -> None:
    data = common.parser(__doc__).parse_args().data
    with tempfile.TemporaryDirectory() as folder:
        # In a process of its own, or its memory would count in every later peak.
        writer = multiprocessing.Process(target=write_samples, args=(data, Path(folder)))
        writer.start()
        writer.join()
        rows = [run(command, Path(folder)) for command in COMMANDS]
    print(common.table(["Command", "Wall s", "CPU s", "Peak MB", "Result"], rows))
    raise SystemExit(any(row[-1].startswith("FAILED") for row in rows))


if __name__ == "__main__":
    main()
