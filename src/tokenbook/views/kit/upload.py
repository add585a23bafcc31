"""A control for `live` that takes the reader's own text files."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import count

import ipywidgets as widgets
from traitlets import Instance

from tokenbook.files import WrongEncoding, decode_text
from tokenbook.locale import N_, _, ngettext, pgettext
from tokenbook.views.kit.html import heading
from tokenbook.views.kit.inputs import choice

MEGABYTE = 1_000_000
UPLOAD_LIMIT = 5 * MEGABYTE  # Jupyter drops the connection at a message of 10 MB
FILE_LIMIT = 200
ENCODINGS = {
    # Translators: follows "If a file is not UTF-8". The reader then gets a message.
    N_("tell me"): "",  # not None, which a drop-down shows as no choice at all
    N_("Western (cp1252)"): "cp1252",
    N_("Cyrillic (cp1251)"): "cp1251",
    N_("Cyrillic (KOI8-R)"): "koi8-r",
    N_("Central European (cp1250)"): "cp1250",
    N_("Greek (cp1253)"): "cp1253",
    N_("Turkish (cp1254)"): "cp1254",
    N_("Hebrew (cp1255)"): "cp1255",
    N_("Arabic (cp1256)"): "cp1256",
    N_("Japanese (Shift JIS)"): "cp932",
    N_("Chinese (GB 18030)"): "gb18030",
    N_("Chinese (Big5)"): "big5",
    N_("Korean (cp949)"): "cp949",
    N_("UTF-16 without a BOM"): "utf-16-le",
}
ENCODING_LABEL = N_("If a file is not UTF-8")
LABEL = N_("Upload text files")

BLANK = {"name": "", "type": "", "size": 0, "content": b"", "last_modified": datetime.now(UTC)}


@dataclass(frozen=True)
class Files:
    """What was uploaded. It is false while there is nothing."""

    contents: tuple[tuple[str, bytes], ...] = field(default=(), repr=False)
    encoding: str | None = None
    limit: int = UPLOAD_LIMIT

    @property
    def names(self) -> list[str]:
        return [name for name, _data in self.contents]

    def texts(self) -> dict[str, str]:
        """Each file's text, by name. Call it inside the view, where an error becomes one line."""
        if len(self.contents) > FILE_LIMIT:
            raise ValueError(
                ngettext(
                    "You can upload {n} file, not {count:,}.",
                    "You can upload {n} files, not {count:,}.",
                    FILE_LIMIT,
                    count=len(self.contents),
                )
            )
        size = sum(len(data) for _name, data in self.contents)
        if size > self.limit:
            raise ValueError(
                ngettext(
                    "You can upload {n:,} byte in all, and these files have {size:,}."
                    " Remove some, or choose smaller ones.",
                    "You can upload {n:,} bytes in all, and these files have {size:,}."
                    " Remove some, or choose smaller ones.",
                    self.limit,
                    size=size,
                )
            )
        return {name: self._decode(name, data) for name, data in self.contents}

    def _decode(self, name: str, data: bytes) -> str:
        # UTF-8 comes first, so that naming a code page for one file does not garble the others.
        for encoding in dict.fromkeys([None, self.encoding]):
            try:
                return decode_text(data, name, encoding)
            except WrongEncoding as error:
                cause = error.cause
        advice = _("Choose its encoding under “{menu}”.", menu=_(ENCODING_LABEL))
        raise ValueError(f"{cause}. {advice}")

    def __bool__(self) -> bool:
        return bool(self.contents)

    def __str__(self) -> str:
        return ", ".join(self.names) or pgettext("files", "none")


class Upload(widgets.Box):  # type: ignore[misc]
    value = Instance(Files, args=())

    def __init__(self, label: str, limit: int) -> None:
        self.label, self.limit = heading(label), limit
        self.picker = widgets.FileUpload(
            description=_("{label}, up to {size:g} MB", label=self.label, size=limit / MEGABYTE),
            multiple=True,
            layout={"width": "auto"},
        )
        self.clear = widgets.Button(description=_("Remove files"), disabled=True)
        self.encoding = choice(ENCODING_LABEL, ENCODINGS)
        super().__init__()
        self.add_class("tb-presets").add_class("tb-upload")
        self.clear.on_click(lambda _event: self._hold([]))
        self.picker.observe(self._add, "value")
        self.encoding.observe(lambda _event: self._hold(self.value.contents), "value")
        self._hold([])

    def _add(self, _change: object) -> None:
        """Each upload joins the earlier ones. A second `a.txt` is called `a.txt (2)`."""
        if not (chosen := [file for file in self.picker.value if file["name"]]):
            return
        contents = dict(self.value.contents)
        for file in chosen:
            names = (file["name"] + f" ({n})" * (n > 1) for n in count(1))
            contents[next(name for name in names if name not in contents)] = bytes(file["content"])
        self._hold(contents.items())

    def _hold(self, contents: Iterable[tuple[str, bytes]]) -> None:
        files = Files(tuple(contents), self.encoding.value or None, self.limit)
        removers = map(self._remover, files.names[:FILE_LIMIT])
        self.children = [self.picker, *removers, self.clear, self.encoding]
        self.clear.disabled = not files
        # The button counts these. Were they the files, choosing one again would be no change.
        self.picker.value = [BLANK] * len(files.contents)
        self.value = files

    def _remover(self, name: str) -> widgets.Button:
        button = widgets.Button(description=f"✕ {name}", tooltip=_("Remove {name}", name=name))
        button.on_click(lambda _event: self._hold(f for f in self.value.contents if f[0] != name))
        return button


def upload(label: str = LABEL, *, limit: int = UPLOAD_LIMIT) -> Upload:
    """A button that takes several files, and a choice of encoding. Its value is a `Files`."""
    return Upload(label, limit)
