"""A request's way through a lane: admitted, received, read, and handed to its route's work."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from fastapi import Request, Response

from yaosu.document import Document, Failure
from yaosu.events import Result
from yaosu.extractor import Extractor
from yaosu.serve import limits
from yaosu.serve.bodies import Body, Items, Upload
from yaosu.serve.lanes import Lanes


@dataclass(frozen=True)
class Job:
    """`results` is lazy: the model runs as they are drawn."""

    documents: list[Document | Failure]
    results: Iterator[Result | Failure]


@dataclass(frozen=True)
class Intake:
    extractor: Extractor
    lanes: Lanes

    async def answer(
        self, request: Request, shape: type[Body], finish: Callable[[Job], Response]
    ) -> Response:
        """`finish` runs in the lane's thread, as does all else that grows with the input."""
        lane = self.lanes.choose(request.headers)

        def work(body: Body) -> Response:
            types = self.extractor.schema.select(body.types)
            documents = _within_limits(lane.while_open(body.items()))
            results = self.extractor.extract_many(lane.while_open(documents), types=types, jobs=1)
            return finish(Job(documents, results))

        with lane.place():
            if limits.is_upload(request.headers):
                async with request.form(max_files=limits.FILES) as form:
                    return await lane.run(lambda: work(Upload.of(form)))
            data = await request.body()
            return await lane.run(lambda: work(shape.model_validate_json(data)))


def _within_limits(items: Items) -> list[Document | Failure]:
    """All are read before the model starts, so that too much is refused early and whole."""
    documents: list[Document | Failure] = []
    characters = 0
    for item in items:
        documents.append(item)
        characters += len(item.text) if isinstance(item, Document) else 0
        limits.check(len(documents), limits.DOCUMENTS, "documents")
        limits.check(characters, limits.CHARACTERS, "characters")
    return documents
