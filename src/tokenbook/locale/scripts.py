"""What a script needs to speak a language. `words.js` reads it."""

from collections.abc import Collection

from tokenbook.locale import catalogues
from tokenbook.locale.catalogues import forms


def words_for(language: str, scripts: Collection[str]) -> dict[str, object]:
    """The messages of the scripts with those file names, and the rules for numbers."""
    from babel import Locale

    # A browser sorts numbers into CLDR's categories, "one", "few" and so on; gettext numbers them.
    category, form = Locale.parse(language).plural_form, catalogues.plural_rule(language)
    return {
        "language": language,
        "symbols": {chr(key): each for key, each in catalogues.number_symbols(language).items()},
        "forms": {category(n): form(n) for n in (1_000_000, *range(200))},
        "messages": {
            forms(message.id)[0]: forms(message.string)
            for part in catalogues.parts(language)
            for message in catalogues.read(language, part)
            if catalogues.is_translated(message)
            and any(file.rpartition("/")[2] in scripts for file, _ in message.locations)
        },
    }
