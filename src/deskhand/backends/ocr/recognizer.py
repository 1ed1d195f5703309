"""Finds and reads the text in a picture, with the models that come inside the rapidocr package."""

import threading
from pathlib import Path
from typing import TYPE_CHECKING, Any

from deskhand.model.errors import DeskhandError
from deskhand.model.geometry import Rect

if TYPE_CHECKING:
    from PIL.Image import Image

_LEAST_SCORE = 0.6
# A gap this many times a line's height parts two things, such as the items of a menu bar.
_GAP = 0.8
_LEAST_CONTRAST = 32
_MARGIN = 3


class Recognizer:
    """Its calls block."""

    def __init__(self) -> None:
        self._engine: Any = None
        self._lock = threading.Lock()

    def read(self, image: "Image") -> list[tuple[str, Rect]]:
        with self._lock:
            self._engine = engine = self._engine or _load()
            found = engine(image, use_det=True, use_cls=False, use_rec=False).boxes
            words = []
            for corners in () if found is None else found:
                (left, top), (right, bottom) = corners.min(axis=0), corners.max(axis=0)
                line = Rect(int(left), int(top), int(right - left) + 1, int(bottom - top) + 1)
                for box in _parts(image, line):
                    piece = image.crop((box.x, box.y, box.right, box.bottom))
                    said = engine(piece, use_det=False, use_cls=False, use_rec=True)
                    if getattr(said, "txts", None) and said.scores[0] >= _LEAST_SCORE:
                        words.append((" ".join(said.txts[0].split()), box))
            return [(text, box) for text, box in words if text]


def _parts(image: "Image", line: Rect) -> list[Rect]:
    import numpy

    # The top and bottom are left out, where the edges of a button or an underline may run.
    trim = line.height // 5
    middle = image.crop((line.x, line.y + trim, line.right, line.bottom - trim)).convert("L")
    inked = numpy.flatnonzero(numpy.ptp(numpy.asarray(middle), axis=0) > _LEAST_CONTRAST)
    runs = numpy.split(inked, numpy.flatnonzero(numpy.diff(inked) > _GAP * line.height) + 1)
    parts = (
        Rect(line.x + int(run[0]), line.y, int(run[-1] - run[0]) + 1, line.height)
        for run in runs
        if len(run) > 1
    )
    whole = Rect(0, 0, *image.size)
    return [box for it in parts if (box := it.grown(_MARGIN, _MARGIN, 0, 0).overlap(whole))]


def _load() -> Any:
    hint = "pip install 'deskhand[ocr]', and then deskhand daemon restart"
    try:
        import onnxruntime
        import rapidocr
    except ImportError as error:
        raise DeskhandError("unsupported", f"--ocr needs the ocr extra: {error}", hint) from None
    onnxruntime.disable_telemetry_events()
    settings: dict[str, object] = {
        "Global.log_level": "critical",
        # Text on a screen is read at its own size: enlarging it costs time, and shrinking loses it.
        "Global.max_side_len": 4096,
        "Det.limit_type": "max",
        "Det.limit_side_len": 4096,
    }
    for stage in ("Det", "Rec"):
        # Given no path, rapidocr would download a model that it finds missing or damaged.
        models = Path(rapidocr.__file__).with_name("models").glob(f"*_{stage.lower()}_*.onnx")
        if not (model := max(models, default=None)):
            raise DeskhandError("unsupported", "rapidocr is installed without its models", hint)
        settings[f"{stage}.model_path"] = str(model)
    return rapidocr.RapidOCR(params=settings)
