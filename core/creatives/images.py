"""Uploaded icons and images. They live in PostgreSQL, and each public process keeps the busy ones."""

import asyncio
from collections import OrderedDict
from typing import BinaryIO

from pydantic import Field
from sqlalchemy import or_
from sqlmodel import col, select

from core.creatives.image_files import clean_image
from core.errors import NotFound
from core.resources.context import Context
from core.resources.fields import RecordView
from core.resources.listing import table_of
from core.resources.references import describe_rows
from core.resources.resource import Resource
from core.stores import Stores
from models.campaigns import Creative
from models.creatives import Image

PATH = "/v1/images"

_CACHE_BYTES = 64 * 2**20


class ImageView(RecordView):
    name: str
    file: str = Field(description=f"It is served as `{PATH}/<file>` under the public URL.")
    width: int
    height: int
    size: int = Field(description="In bytes.")


class UploadedImage(ImageView):
    url: str


class Images(Resource[Image, ImageView]):
    noun = "image"
    model = Image
    view = ImageView

    async def upload(self, context: Context, name: str, upload: BinaryIO) -> UploadedImage:
        """The same picture is stored once."""
        clean = await asyncio.to_thread(clean_image, upload)
        await context.take_turn(f"image {clean.file}")
        if id := await context.session.scalar(select(Image.id).where(Image.file == clean.file)):
            view = await self.get(context.session, id)
        else:
            label = "".join(filter(str.isprintable, name))[:200] or clean.file
            record = Image(name=label, size=len(clean.content), **vars(clean))
            context.session.add(record)
            view = await self.get(context.session, record.id)
            self._audit(context, "create", record, None, view)
        url = f"{context.settings.public_url.rstrip('/')}{PATH}/{view.file}"
        return UploadedImage(**view.model_dump(), url=url)

    async def dependants(self, context: Context, record: Image) -> list[str]:
        fields = (Creative.icon_url, Creative.image_url, Creative.badge_url)
        showing = or_(*(col(field).contains(record.file) for field in fields))
        return await describe_rows(context.session, table_of(Creative), showing)


class ImageCache:
    """A launch makes thousands of browsers ask for one image at once, and they share one read."""

    def __init__(self, stores: Stores) -> None:
        self._stores = stores
        self._kept: OrderedDict[str, bytes] = OrderedDict()
        self._reading: dict[str, asyncio.Task[bytes]] = {}

    async def get(self, file: str) -> bytes:
        if file in self._kept:
            self._kept.move_to_end(file)
            return self._kept[file]
        if file not in self._reading:
            self._reading[file] = asyncio.create_task(self._read(file))
        return await asyncio.shield(self._reading[file])

    async def _read(self, file: str) -> bytes:
        try:
            async with self._stores.session() as session:
                content = await session.scalar(select(Image.content).where(Image.file == file))
        finally:
            del self._reading[file]
        if content is None:
            raise NotFound("There is no such image.")
        self._kept[file] = content
        while sum(map(len, self._kept.values())) > _CACHE_BYTES:
            self._kept.popitem(last=False)
        return content


IMAGES = Images()
