"""A model folder: what its files are, and whether they are whole."""

import json
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from yaosu.errors import ModelError, UsageError
from yaosu.schema import Schema, load_schema

FORMAT = 1
MANIFEST = "model.json"
SCHEMA = "schema.toml"
CARD = "README.md"
BUNDLED = Path(__file__).parent.parent / "bundled"


@dataclass(frozen=True)
class PartInfo:
    """`types` and `slots` name the rows of the part's tensors; it answers for `owns` only."""

    path: str
    encoder: str
    types: list[str]
    slots: list[str]
    owns: list[str]


@dataclass(frozen=True)
class Folder:
    path: Path
    name: str
    schema: Schema
    parts: tuple[PartInfo, ...]
    checksums: Mapping[str, int]

    def read(self, *names: str) -> bytes:
        name = "/".join(names)
        try:
            data = (self.path / name).read_bytes()
        except OSError as error:
            raise damaged(self.path, f"{name} cannot be read ({error.strerror})") from error
        if zlib.crc32(data) != self.checksums.get(name):
            raise damaged(self.path, f"{name} is not the file that was saved")
        return data


def damaged(path: Path, cause: str) -> ModelError:
    cure = "Reinstall yaosu" if path == BUNDLED else "Copy the whole folder again, or retrain it"
    return ModelError(f"the model in {path} is damaged: {cause}. {cure}.")


def open_folder(path: Path) -> Folder:
    if not (path / MANIFEST).is_file():
        raise ModelError(
            f"{path} is not a model folder: it has no {MANIFEST}. Give the folder that "
            "`yaosu train -o` wrote, or name no model to use the bundled one."
        )
    try:
        manifest = json.loads((path / MANIFEST).read_text("utf-8"))
        if manifest["format"] > FORMAT:
            raise ModelError(
                f"the model in {path} has format {manifest['format']}, and this yaosu reads up to "
                f"{FORMAT}. Upgrade yaosu."
            )
        parts = tuple(PartInfo(**part) for part in manifest["parts"])
        folder = Folder(
            path, manifest["name"], load_schema(path / SCHEMA), parts, manifest["crc32"]
        )
    except UsageError as error:
        raise damaged(path, str(error)) from error
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise damaged(path, f"{MANIFEST} cannot be read ({error!r})") from error
    for part in parts:
        for name in part.owns:
            if name not in folder.schema or any(
                role.slot not in part.slots for role in folder.schema[name].roles
            ):
                raise damaged(path, f"{SCHEMA} no longer fits what was learned for {name}")
    return folder
