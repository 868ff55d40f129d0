"""The API with no server: a static site's worker answers with it, and so does the build of that site."""

import re
from collections.abc import Mapping
from urllib.parse import parse_qsl, unquote, urlsplit

from descent_explorer.api.allowance import HOSTED
from descent_explorer.api.encoding import as_json
from descent_explorer.api.refusals import RequestError, refuse
from descent_explorer.errors import InputError
from descent_explorer.lessons.library import Lesson
from descent_explorer.routes.route import PREFIX, Call
from descent_explorer.routes.table import ROUTES

_PATTERNS = [(re.compile(PREFIX + route.path.replace("{id}", "(?P<id>[^/]+)")), route) for route in ROUTES]


class LocalApi:
    """It keeps to a server's allowance, so that a link shows the same run on either."""

    def __init__(self, lessons: Mapping[str, Lesson], page_url: str) -> None:
        self._lessons, self._page_url = lessons, page_url

    def answer(self, method: str, address: str, lang: str, body: bytes = b"") -> tuple[int, bytes]:
        """The status and the JSON. `address` is relative to the page, such as "api/v1/lessons/cars?seed=2"."""
        _, _, path, query, _ = urlsplit(address)
        for pattern, route in _PATTERNS:
            if route.method == method and (found := pattern.fullmatch(f"/{path}")):
                break
        else:
            return 404, as_json({"detail": "Not Found"})
        call = Call(
            lang,
            body,
            query=dict(parse_qsl(query, keep_blank_values=True)),
            id=unquote(found.groupdict().get("id", "")),
            page_url=self._page_url,
            page_path=urlsplit(self._page_url).path,
            lessons=self._lessons,
        )
        try:
            if len(body) > route.most_bytes:
                raise route.too_large()
            return 200, as_json(route.job(call)(HOSTED))
        except RequestError as error:
            refusal = error
        except InputError as error:
            refusal = refuse(error, lang)
        return refusal.status, as_json({"detail": refusal.detail})
