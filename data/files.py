"""Files on disk: read within the size limit, and written all or not at all."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory

from .limits import MAX_BYTES, check_bytes


def read_file(path: str | PathLike[str]) -> bytes:
    """An oversized file is refused before it is read."""
    check_bytes(Path(path).stat().st_size, "The file")
    with Path(path).open("rb") as file:
        content = file.read(MAX_BYTES + 1)  # A pipe has no size.
    check_bytes(len(content), "The file")
    return content


def write_files(folder: Path, files: Mapping[str, bytes | None]) -> None:
    """Write every file, or leave the folder as it was. A file whose content is None is removed."""
    with TemporaryDirectory(prefix=".clusterlab-", dir=folder) as spare:
        moves = []
        for number, (name, content) in enumerate(files.items()):
            if (folder / name).is_file():
                moves.append((folder / name, Path(spare, f"old-{number}")))
            if content is not None:
                draft = Path(spare, f"new-{number}")
                draft.write_bytes(content)
                moves.append((draft, folder / name))
        try:
            for source, target in moves:
                source.replace(target)
        except BaseException:
            for source, target in reversed(moves):
                if target.exists() and not source.exists():
                    target.replace(source)
            raise
