"""What the dashboard asks of suites, to offer only the fields that apply."""

from collections.abc import Sequence

from sqlalchemy import Connection, select

from store.tables.forms import form_items, forms, items


def forms_with_free_text(connection: Connection, hashes: Sequence[str]) -> set[str]:
    free_text = (
        select(items.c.id)
        .join_from(form_items, items)
        .where(form_items.c.form_id == forms.c.id, items.c.options == 0)
    )
    return set(connection.scalars(select(forms.c.hash).where(forms.c.hash.in_(hashes), free_text.exists())))
