"""Bring a language's catalogues up to date with the English, and list what is left to do."""

from collections.abc import Iterable, Iterator
from io import BytesIO

from babel.messages import Catalog, Message
from babel.messages.pofile import write_po

from tokenbook.course.translation.checks import faults
from tokenbook.course.translation.extraction import every_part, messages_of
from tokenbook.files import write_atomically
from tokenbook.locale import catalogues
from tokenbook.locale.catalogues import forms

Key = tuple[str | None, tuple[str, ...]]  # a message's context, and its English forms
HEADER = "# tokenbook. docs/translations.md says how to correct this file."


def templates(parts: Iterable[str]) -> dict[str, Catalog]:
    """What each part's catalogue must hold. A message is in the first part that has it."""
    found: dict[str, Catalog] = {}
    for part in sorted(parts, key=every_part().index):
        earlier = {_key(message) for template in found.values() for message in template}
        found[part] = template = Catalog()
        for id, file, context, comments in messages_of(part):
            if (context, tuple(forms(id))) not in earlier:
                template.add(id, None, [(file, 0)], auto_comments=comments, context=context)
    return found


def update(language: str, parts: Iterable[str]) -> None:
    """Write the catalogues of `parts`. A translation whose English is gone is kept, as obsolete."""
    old = {part: catalogues.read(language, part) for part in catalogues.parts(language)}
    translated = {_key(each): each for catalog in old.values() for each in catalog if each.id}
    wanted = templates({*parts, *old})
    needed = {_key(message) for template in wanted.values() for message in template}
    for part, template in wanted.items():
        catalog = old.get(part) or _new(language)
        for message in list(catalog)[1:]:  # one that has moved to another part is not obsolete
            if _key(message) in needed:
                catalog.delete(message.id, message.context)
        for message in list(template)[1:]:
            if _key(message) in translated:
                catalog[message.id] = translated[_key(message)].clone()
        catalog.update(template, update_creation_date=False)
        _write(language, part, catalog)
    catalogues.read.cache_clear()
    catalogues.parts.cache_clear()


def problems(language: str) -> Iterator[str]:
    """One line for each message that is missing, stale or wrongly translated."""
    for part, template in templates(catalogues.parts(language)).items():
        wanted, present = (
            {_key(message): message for message in catalog if message.id}
            for catalog in (template, catalogues.read(language, part))
        )
        for key, message in (wanted | present).items():
            for fault in _faults(wanted.get(key), present.get(key), language):
                yield f"{language}/{part}.po: {forms(message.id)[0][:60]!r} {fault}"


def _faults(wanted: Message | None, present: Message | None, language: str) -> Iterable[str]:
    if wanted is None:
        return ["is stale: the English no longer has it"]
    if present is None:
        return ["is missing"]
    if {file for file, _ in wanted.locations} != {file for file, _ in present.locations}:
        return ["has moved to another file"]  # a script gets the messages that name it
    return faults(present, language)


def _key(message: Message) -> Key:
    return message.context, tuple(forms(message.id))


def _new(language: str) -> Catalog:
    return Catalog(
        language, header_comment=HEADER, project="tokenbook", version="0.1", fuzzy=False,
        msgid_bugs_address="none", last_translator="none", language_team="none",
    )  # fmt: skip


def _write(language: str, part: str, catalog: Catalog) -> None:
    for message in catalog:
        message.flags &= {"fuzzy"}  # Babel takes "50% of" for a format, and editors would insist
    catalog.obsolete = {k: each for k, each in catalog.obsolete.items() if any(forms(each.string))}
    written = BytesIO()
    write_po(written, catalog, width=0, include_lineno=False)
    path = catalogues.path(language, part)
    path.parent.mkdir(exist_ok=True)
    write_atomically(path, written.getvalue().rstrip() + b"\n")
