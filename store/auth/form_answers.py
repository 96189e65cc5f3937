"""Answers to forms, each under a secret that only one browser has.

An answer may hold a session's cookie or an invitation's link, so the table has neither it nor its secret
in the clear.
"""

import hmac
import secrets
from datetime import timedelta

from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from sqlalchemy import Connection, delete, func, select, update
from sqlalchemy.dialects.postgresql import insert

from store.auth.keys import hash_secret
from store.tables.form_answers import form_answers

_NONCE_BYTES = 12
_LIVE = form_answers.c.expires_at > func.now()


def claim(connection: Connection, secret: str, lease: timedelta) -> bool:
    """Of several callers with one secret, only one may go on to make the answer."""
    row = {"sealed": None, "expires_at": func.now() + lease}
    statement = (
        insert(form_answers)
        .values(hash=hash_secret(secret), **row)
        .on_conflict_do_update(index_elements=["hash"], set_=row, where=~_LIVE)
        .returning(form_answers.c.hash)
    )
    return connection.scalar(statement) is not None


def renew(connection: Connection, secret: str, lease: timedelta) -> None:
    connection.execute(
        update(form_answers)
        .where(form_answers.c.hash == hash_secret(secret), form_answers.c.sealed.is_(None))
        .values(expires_at=func.now() + lease)
    )


def keep(connection: Connection, secret: str, answer: bytes, lifetime: timedelta) -> None:
    nonce = secrets.token_bytes(_NONCE_BYTES)
    row = {
        "sealed": nonce + _cipher(secret).encrypt(nonce, answer, None),
        "expires_at": func.now() + lifetime,
    }
    connection.execute(
        insert(form_answers)
        .values(hash=hash_secret(secret), **row)
        .on_conflict_do_update(index_elements=["hash"], set_=row)
    )
    expired = select(form_answers.c.hash).where(~_LIVE).with_for_update(skip_locked=True)
    connection.execute(delete(form_answers).where(form_answers.c.hash.in_(expired)))


def find(connection: Connection, secret: str) -> bytes | None:
    query = select(form_answers.c.sealed).where(form_answers.c.hash == hash_secret(secret), _LIVE)
    sealed: bytes | None = connection.scalar(query)
    return sealed and _cipher(secret).decrypt(sealed[:_NONCE_BYTES], sealed[_NONCE_BYTES:], None)


def forget(connection: Connection, secret: str) -> None:
    connection.execute(delete(form_answers).where(form_answers.c.hash == hash_secret(secret)))


def _cipher(secret: str) -> AESGCM:
    """Its key is not the hash that the row is stored under."""
    return AESGCM(hmac.digest(secret.encode(errors="surrogatepass"), b"form answer", "sha256"))
