from collections.abc import AsyncIterable, AsyncIterator, Sequence

from fastapi.responses import StreamingResponse

from core.resources.csv_export import Batch, csv_chunks


class CsvResponse(StreamingResponse):
    """For a route's `response_class`."""

    media_type = "text/csv"


async def csv_response(name: str, columns: Sequence[str], batches: AsyncIterable[Batch]) -> CsvResponse:
    """Stream `<name>.csv`. The first batch is read here, so a failed query is an error, not an empty file."""
    chunks = csv_chunks(columns, batches)
    first = await anext(chunks)

    async def body() -> AsyncIterator[bytes]:
        yield first
        async for chunk in chunks:
            yield chunk

    return CsvResponse(body(), headers={"Content-Disposition": f'attachment; filename="{name}.csv"'})
