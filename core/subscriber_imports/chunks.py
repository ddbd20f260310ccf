"""A file's rows in PostgreSQL. They hold credentials, so a backup or a dead tuple sees only ciphertext."""

import os
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeVar
from uuid import UUID

import msgspec
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from sqlalchemy import delete, insert
from sqlmodel import col, select

from core.resources.context import Context
from core.security.keys import derive_key
from core.tabular.table import Row
from models.subscriber_imports import ChunkKind, ImportChunk

T = TypeVar("T")

CHUNK_ROWS = 2500
_CHUNK_CHARACTERS = 2_000_000
_NONCE_BYTES = 12


def split(rows: Iterable[Row]) -> Iterator[list[Row]]:
    chunk: list[Row] = []
    size = 0
    for row in rows:
        chunk.append(row)
        size += sum(map(len, row.cells)) + len(row.cells)
        if len(chunk) == CHUNK_ROWS or size > _CHUNK_CHARACTERS:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk


class Chunks:
    """One import's chunks of one kind, in the context's transaction."""

    def __init__(self, context: Context, import_id: UUID, kind: ChunkKind) -> None:
        self._session = context.session
        self._cipher = AESGCM(derive_key(context.settings.identity_key, f"import {import_id}"))
        self._place = {"import_id": import_id, "kind": kind}
        self._own = (col(ImportChunk.import_id) == import_id, col(ImportChunk.kind) == kind)

    async def put(self, number: int, rows: Sequence[Any]) -> None:
        nonce = os.urandom(_NONCE_BYTES)
        sealed = nonce + self._cipher.encrypt(nonce, msgspec.msgpack.encode(rows), None)
        await self._session.exec(
            insert(ImportChunk), params=self._place | {"number": number, "sealed_rows": sealed}
        )

    async def first_from(self, cursor: int, row_type: type[T]) -> tuple[int, list[T]] | None:
        chunks = select(ImportChunk.number, ImportChunk.sealed_rows)
        following = chunks.where(*self._own, ImportChunk.number >= cursor).order_by("number")
        found = (await self._session.exec(following.limit(1))).first()
        if found is None:
            return None
        number, sealed = found
        plain = self._cipher.decrypt(sealed[:_NONCE_BYTES], sealed[_NONCE_BYTES:], None)
        return number, msgspec.msgpack.decode(plain, type=list[row_type])  # type: ignore[valid-type]

    async def remove(self, number: int) -> bool:
        """False if it was gone already."""
        one = delete(ImportChunk).where(*self._own, col(ImportChunk.number) == number)
        return bool((await self._session.exec(one)).rowcount)

    async def clear(self) -> None:
        await self._session.exec(delete(ImportChunk).where(*self._own))
