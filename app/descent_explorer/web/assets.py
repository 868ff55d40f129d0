"""The page's files, held in memory."""

import mimetypes
from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from descent_explorer.page.files import ENCODING_OF_SUFFIX, STATIC, PageFiles, read_files
from descent_explorer.web.content import Content

# Python's own table, not the system's: the Windows registry often calls JavaScript text/plain, which browsers refuse.
_MEDIA_TYPES = mimetypes.MimeTypes().types_map[True] | {".js": "text/javascript", ".woff2": "font/woff2"}


class Assets(PageFiles):
    def __init__(self, static: Path = STATIC) -> None:
        super().__init__(read_files(static))
        self._contents = {path: _content(static / path, body) for path, body in self.files.items()}

    async def serve(self, request: Request) -> Response:
        content = self._contents.get(request.path_params["path"])
        if content is None:
            raise HTTPException(404)
        # A page from another release still gets its file, but no cache may keep it under that release's name.
        current = request.path_params["version"] == self.version
        return await content.respond(request, "public, max-age=31536000, immutable" if current else "no-store")


def _content(file: Path, body: bytes) -> Content:
    siblings = {encoding: Path(f"{file}{suffix}") for suffix, encoding in ENCODING_OF_SUFFIX.items()}
    compressed = {encoding: sibling.read_bytes() for encoding, sibling in siblings.items() if sibling.exists()}
    return Content(body, _MEDIA_TYPES.get(file.suffix, "text/plain"), compressed)
