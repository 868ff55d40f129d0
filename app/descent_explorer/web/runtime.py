"""Python for the browser, read from disk: most visits never ask for it, and it may be fetched while the server runs."""

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, Response

from descent_explorer._root import ROOT
from descent_explorer.runtime import FOLDER, INDEX

PATH = f"/{FOLDER}/{{name}}"


def serve(request: Request) -> Response:
    files = {file.name: file for file in (ROOT / FOLDER).glob("*")}
    name = request.path_params["name"]
    if name not in files:
        raise HTTPException(404)
    # Every other name holds a hash of the content.
    caching = "no-cache" if name == INDEX else "public, max-age=31536000, immutable"
    return FileResponse(files[name], headers={"cache-control": caching})
