"""The server's settings: each comes from its option, else from DESCENT_EXPLORER_<NAME>, else from its default."""

from functools import cached_property

from pydantic import DirectoryPath, Field, HttpUrl, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from descent_explorer import addresses

PREFIX = "DESCENT_EXPLORER_"


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix=PREFIX, env_ignore_empty=True, frozen=True)

    host: str = Field(default="127.0.0.1", min_length=1)  # an empty host would listen on every network
    port: int = Field(default=8000, ge=0, le=65535)
    workers: int = Field(default=1, ge=1)
    no_browser: bool = False
    lessons: DirectoryPath | None = None
    root_path: str = Field(
        default="", pattern=r"^/?([A-Za-z0-9_~-][A-Za-z0-9._~-]*/)*([A-Za-z0-9_~-][A-Za-z0-9._~-]*)?$"
    )
    public_url: HttpUrl | None = None
    no_join: bool = False

    @field_validator("root_path")
    @classmethod
    def _with_leading_slash_only(cls, path: str) -> str:
        return f"/{path.strip('/')}".rstrip("/")

    @property
    def local_url(self) -> str:
        """Where a browser on this machine finds the page."""
        return self._url(addresses.local_address(self.host))

    @cached_property
    def join_url(self) -> str | None:
        """Where a class finds the page. A path prefix means a proxy, whose address only `public_url` can give."""
        if self.public_url:
            return str(self.public_url)
        if self.no_join or self.root_path:
            return None
        address = addresses.shared_address(self.host)
        return self._url(address) if address else None

    def as_environment(self) -> dict[str, str]:
        """The variables from which a worker process rebuilds these settings."""
        return {PREFIX + name.upper(): str(value) for name, value in self if value is not None}

    def _url(self, address: str) -> str:
        return f"http://{f'[{address}]' if ':' in address else address}:{self.port}{self.root_path}/"
