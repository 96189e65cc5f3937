"""What every route works with."""

from dataclasses import dataclass
from typing import Annotated, Self

from fastapi import Depends, Header, Query, Request
from redis import Redis
from redis.backoff import NoBackoff
from redis.retry import Retry
from sqlalchemy import Engine

from metacog.admin_key import ensure_admin_key
from metacog.settings import Settings
from providers.catalog import Catalog
from store.database import connect
from worker.queue import Dispatcher, celery_app, redis_url


@dataclass(frozen=True, slots=True, repr=False)
class Service:
    settings: Settings
    engine: Engine
    redis: Redis
    catalog: Catalog
    dispatcher: Dispatcher
    admin_key: str

    @classmethod
    def from_settings(cls, settings: Settings) -> Self:
        redis = Redis.from_url(
            redis_url(settings), socket_timeout=2, socket_connect_timeout=2, retry=Retry(NoBackoff(), 1)
        )
        return cls(
            settings,
            connect(settings, pool_size=10),
            redis,
            Catalog(settings.endpoints),
            Dispatcher(celery_app(settings)),
            ensure_admin_key(settings),
        )

    def wake_workers(self) -> None:
        """Call it after the commit that made work due."""
        self.dispatcher.send("sweep")

    def close(self) -> None:
        self.dispatcher.close()
        self.redis.close()
        self.engine.dispose()


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


CurrentService = Annotated[Service, Depends(_service)]
Limit = Annotated[int, Query(ge=1, le=1000)]
Cursor = Annotated[str | None, Query(max_length=64, description="The last page's `next`.")]
IdempotencyKey = Annotated[
    str | None,
    Header(min_length=1, max_length=255, description="The same key and body again make nothing new."),
]
