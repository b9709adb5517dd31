"""What a request may hold, and the documents in it. No part of it is ever opened or fetched."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, WithJsonSchema
from starlette.datastructures import FormData, UploadFile

from yaosu.batch.crew import read_apart
from yaosu.document import Document, Failure
from yaosu.read import Columns, split_bytes
from yaosu.read.rows import row_document

Items = Iterator[Document | Failure]

_EXAMPLE = "远山集团于2024年3月5日以2.5亿元收购青禾科技60%股权。"
_File = Annotated[UploadFile, WithJsonSchema({"type": "string", "format": "binary"})]


class Body(BaseModel, ABC):
    model_config = ConfigDict(extra="forbid", arbitrary_types_allowed=True)

    types: list[str] | None = Field(
        None, min_length=1, description="Ask for these event types only."
    )

    @abstractmethod
    def items(self) -> Items: ...


class Text(Body):
    model_config = ConfigDict(json_schema_extra={"examples": [{"text": _EXAMPLE}]})

    text: str
    id: str | int | None = None
    title: str | None = None
    date: str | None = Field(None, description="The text's own date, for dates without a year.")

    def items(self) -> Items:
        yield _row(self.model_dump(exclude={"types"}, exclude_none=True), 1)


class Batch(Body):
    model_config = ConfigDict(json_schema_extra={"examples": [{"documents": [_EXAMPLE]}]})

    documents: list[str | dict[str, Any]] = Field(
        description="Texts, or objects like the lines of a JSON Lines input."
    )

    def items(self) -> Items:
        for number, given in enumerate(self.documents, 1):
            yield _row({"text": given} if isinstance(given, str) else given, number)


class Upload(Body):
    file: list[_File] = Field(description="The name's extension gives the format.")
    column: str | None = Field(None, description="In a file of rows, the column of texts.")
    id_column: str | None = None
    title_column: str | None = None
    date_column: str | None = None

    @classmethod
    def of(cls, form: FormData) -> "Upload":
        """A form sends its unfilled fields too, as empty strings."""
        filled = {key: [value for value in form.getlist(key) if value] for key in form}
        many = ("file", "types")
        return cls.model_validate({k: v if k in many else v[-1] for k, v in filled.items() if v})

    def items(self) -> Items:
        columns = Columns(self.column, self.id_column, self.title_column, self.date_column)
        for upload in self.file:
            name = upload.filename or "upload"
            yield from read_apart(split_bytes(upload.file.read(), name, columns))


def _row(row: dict[str, Any], number: int) -> Document | Failure:
    return row_document(row, number, f"document {number}", None, Columns())
