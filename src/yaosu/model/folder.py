"""A model folder: what its files are, and whether they are whole."""

import json
import os
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from yaosu.errors import ModelError, UsageError
from yaosu.schema import EventType, Schema, load_schema

FORMAT = 1
MANIFEST = "model.json"
SCHEMA = "schema.toml"
CARD = "README.md"
BUNDLED = Path(__file__).parent.parent / "bundled"

Model = str | os.PathLike[str] | None
Models = Model | Sequence[Model]


@dataclass(frozen=True)
class PartInfo:
    """`types` and `slots` name the rows of the part's tensors; it answers for `owns` only."""

    path: str
    encoder: str
    types: list[str]
    slots: list[str]
    owns: list[str]
    joined: bool = False


@dataclass(frozen=True)
class Folder:
    """`dev_f1` is the model's weight in an ensemble; None if training had nothing to score on."""

    path: Path
    name: str
    schema: Schema
    parts: tuple[PartInfo, ...]
    checksums: Mapping[str, int]
    dev_f1: float | None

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


def open_folders(models: Models) -> list[Folder]:
    """None is the bundled model, and a list of folders an ensemble."""
    paths = [models] if isinstance(models, str | os.PathLike | None) else models
    return [open_folder(BUNDLED if path is None else Path(path)) for path in paths]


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
        schema, dev_f1 = load_schema(path / SCHEMA), manifest.get("dev_f1")
        folder = Folder(
            path, manifest["name"], schema, parts, manifest["crc32"], dev_f1 and float(dev_f1)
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


def joint_schema(folders: Sequence[Folder]) -> Schema:
    """Every type that any of the models knows. Those that share a type must mean the same by it."""
    if not folders:
        raise UsageError("the list of models is empty. Name one, or none for the bundled model.")
    first: dict[str, Folder] = {}
    for folder in folders:
        for kind in folder.schema:
            other = first.setdefault(kind.name, folder)
            if _outline(other.schema[kind.name]) != _outline(kind):
                raise UsageError(
                    f"{other.path} and {folder.path} give {kind.name} different roles, so they "
                    "cannot vote on it. Train them with the same --schema."
                )
    return Schema({name: folder.schema[name] for name, folder in first.items()})


def _outline(kind: EventType) -> object:
    return kind.family, kind.anchor, {(role.name, role.slot) for role in kind.roles}
