"""The API with no server: a static site's worker answers with it, and so does the build of that site."""

from collections.abc import Mapping
from urllib.parse import parse_qsl, unquote, urlsplit

from descent_explorer.api.allowance import HOSTED, Context
from descent_explorer.api.encoding import as_json
from descent_explorer.api.refusals import RequestError, refuse
from descent_explorer.errors import InputError
from descent_explorer.lessons.library import Lesson
from descent_explorer.routes.route import Call
from descent_explorer.routes.table import find_route


class LocalApi:
    """It keeps to a server's allowance, so that a link shows the same run on either."""

    def __init__(self, lessons: Mapping[str, Lesson], page_url: str) -> None:
        self._lessons, self._page_url = lessons, page_url

    def answer(self, method: str, address: str, lang: str, body: bytes = b"") -> tuple[int, bytes]:
        """The status and the JSON. `address` is relative to the page, such as "api/v1/lessons/cars?seed=2"."""
        _, _, path, query, _ = urlsplit(address)
        found = find_route(method, f"/{unquote(path)}")
        if found is None:
            return 404, as_json({"detail": "Not Found"})
        route, id_in_path = found
        call = Call(
            lang,
            body,
            query=dict(parse_qsl(query, keep_blank_values=True)),
            id=id_in_path,
            page_url=lambda: self._page_url,
            page_path=urlsplit(self._page_url).path,
            lessons=self._lessons,
        )
        try:
            if len(body) > route.most_bytes:
                raise route.too_large()
            return 200, as_json(route.job(call)(Context(lang, HOSTED)))
        except RequestError as error:
            refusal = error
        except InputError as error:
            refusal = refuse(error, lang)
        return refusal.status, as_json({"detail": refusal.detail})
