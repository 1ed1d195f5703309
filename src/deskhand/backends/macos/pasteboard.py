"""The general pasteboard."""

import io
from collections.abc import Mapping
from pathlib import Path

import AppKit
import Foundation

from deskhand.backends.portable.clipboard import FILES, PNG
from deskhand.backends.seam.clipboard import TEXT

# Each of its items, as the data for each type.
Items = list[dict[str, bytes]]

_TYPES = {
    AppKit.NSPasteboardTypeString: TEXT,
    AppKit.NSPasteboardTypeFileURL: FILES,
    AppKit.NSPasteboardTypePNG: PNG,
    AppKit.NSPasteboardTypeTIFF: PNG,
}
# The convention of nspasteboard.org, which clipboard histories follow.
_PASSING = "org.nspasteboard.TransientType"


class MacPasteboard:
    def __init__(self) -> None:
        self._system = AppKit.NSPasteboard.generalPasteboard()

    def changes(self) -> int:
        return int(self._system.changeCount())

    def formats(self) -> list[str]:
        return list(dict.fromkeys(_TYPES[it] for it in self._system.types() or () if it in _TYPES))

    def read(self, format: str) -> bytes | None:
        if format == TEXT:
            text = self._system.stringForType_(AppKit.NSPasteboardTypeString)
            return None if text is None else str(text).encode(errors="replace")
        if format == FILES:
            items = self._system.pasteboardItems() or ()
            uris = filter(None, (it.stringForType_(AppKit.NSPasteboardTypeFileURL) for it in items))
            # The Finder names a file by its number.
            paths = filter(None, (Foundation.NSURL.URLWithString_(it).path() for it in uris))
            return "".join(f"{Path(it).as_uri()}\r\n" for it in paths).encode() or None
        if format == PNG and (data := self._system.dataForType_(AppKit.NSPasteboardTypePNG)):
            return bytes(data)
        if format == PNG and (data := self._system.dataForType_(AppKit.NSPasteboardTypeTIFF)):
            from PIL import Image

            Image.open(io.BytesIO(bytes(data)), formats=["TIFF"]).save(file := io.BytesIO(), "PNG")
            return file.getvalue()
        return None

    def write(self, content: Mapping[str, bytes], passing: bool) -> None:
        uris = content.get(FILES, b"").split()
        items: Items = [{AppKit.NSPasteboardTypeFileURL: it} for it in uris] or [{}]
        for kind in (AppKit.NSPasteboardTypeString, AppKit.NSPasteboardTypePNG):
            if _TYPES[kind] in content:
                items[0][kind] = content[_TYPES[kind]]
        if passing:
            items[0][_PASSING] = b""
        self.restore(items)

    def save(self) -> Items:
        return [
            {
                kind: bytes(data)
                for kind in it.types()
                if (data := it.dataForType_(kind)) is not None
            }
            for it in self._system.pasteboardItems() or ()
        ]

    def restore(self, saved: Items) -> None:
        items = []
        for content in filter(None, saved):
            items.append(item := AppKit.NSPasteboardItem.alloc().init())
            for kind, data in content.items():
                item.setData_forType_(
                    Foundation.NSData.dataWithBytes_length_(data, len(data)), kind
                )
        self._system.clearContents()
        if items:
            self._system.writeObjects_(items)
