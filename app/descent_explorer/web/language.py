"""Which language a request is answered in."""

from functools import lru_cache

from starlette.requests import Request

from descent_explorer.text.messages import DEFAULT_LANGUAGE, LANGUAGES

LONGEST_HEADER = 200
"""Characters that are read of a list of languages or encodings. A browser sends fewer."""


def language_of(request: Request) -> str:
    return language_from(request.query_params.get("lang", ""), request.headers.get("accept-language", ""))


def language_from(asked: str, accept_language: str) -> str:
    """`?lang=`, else the best match of `Accept-Language`, else English."""
    chosen = asked[:2].lower()
    return chosen if chosen in LANGUAGES else _preferred(accept_language[:LONGEST_HEADER])


@lru_cache(maxsize=256)
def _preferred(header: str) -> str:
    best, best_weight = DEFAULT_LANGUAGE, 0.0
    for item in header.lower().replace(" ", "").split(","):
        tag, _, quality = item.partition(";q=")
        try:
            weight = float(quality or 1)
        except ValueError:
            continue
        if (language := tag.partition("-")[0]) in LANGUAGES and weight > best_weight:
            best, best_weight = language, weight
    return best
