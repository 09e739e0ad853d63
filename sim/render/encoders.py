"""Films as GIF and MP4. Each frame goes to disk as it is drawn, so length costs no memory."""

from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from types import ModuleType

import numpy as np
import pygame
from PIL import GifImagePlugin, Image

from sim import shell
from sim.engine.errors import BadInput
from sim.render.film import Film

FILM_EXTRA = "av>=14,<19"
UNCHANGED = 255
"""The GIF colour that lets the frame before show through."""
LONGEST_DELAY = 60_000
"""In hundredths of a second, which a GIF counts in 16 bits."""


def image_of(surface: pygame.Surface) -> Image.Image:
    return Image.frombytes("RGB", surface.size, pygame.image.tobytes(surface, "RGB"))


def write_gif(film: Film, path: Path) -> Iterator[float]:
    """Pillow's `save_all` holds every frame until the end, so this feeds it one at a time."""
    palette = _palette(film)
    with path.open("wb") as file:
        header = Image.new("P", film.size)
        header.putpalette([*(palette.getpalette() or ()), *[0] * 768][:768])
        file.writelines(GifImagePlugin.getheader(header, info={"loop": 0, "optimize": False})[0])
        shown = np.full(film.size[::-1], UNCHANGED, np.uint8)
        last = None
        written = 0
        now = 0
        waiting: tuple[Image.Image, tuple[int, int]] | None = None

        def flush() -> None:
            if waiting:
                delay = 10 * min(LONGEST_DELAY, now - written)
                file.writelines(
                    GifImagePlugin.getdata(
                        *waiting, duration=delay, transparency=UNCHANGED, disposal=1
                    )
                )

        for number, (surface, done) in enumerate(film.frames(), 1):
            pixels = np.asarray(surface.get_view("2")).T.copy()
            box = (0, 0, *film.size) if last is None else Image.fromarray(pixels != last).getbbox()
            if box:
                left, top, right, bottom = box
                part = image_of(surface.subsurface(left, top, right - left, bottom - top))
                patch = np.asarray(part.quantize(palette=palette, dither=Image.Dither.NONE))
                under = shown[top:bottom, left:right]
                changed = Image.fromarray(np.where(patch == under, np.uint8(UNCHANGED), patch))
                flush()
                under[:] = patch
                last = pixels
                waiting = (changed, (left, top))
                written = now
            now = round(number * 100 / film.fps)
            yield done
        flush()
        file.write(b";")


def _palette(film: Film) -> Image.Image:
    """One set of colours for the whole film, from three of its frames, so that nothing flickers."""
    small = Film(film.battle, film.events, (800, 450), projector=film.projector)
    samples = film.events[0], film.events[len(film.events) // 2], film.events[-1]
    sheet = Image.new("RGB", (800, 450 * len(samples)))
    for n, index in enumerate(samples):
        sheet.paste(image_of(small.still(index)), (0, 450 * n))
    return sheet.quantize(160, Image.Quantize.MAXCOVERAGE, kmeans=1)


def film_library() -> ModuleType:
    try:
        return import_module("av")
    except ImportError:
        raise BadInput(
            "MP4 needs the film extra, though a .gif does not. To add it, run: "
            + shell.install(FILM_EXTRA)
        ) from None


def write_mp4(film: Film, path: Path) -> Iterator[float]:
    av = film_library()
    # With its index first, a film plays while it loads. FFmpeg opens the file again by name to move
    # the index there, and `file:` keeps it from reading that name as an address.
    options = {"movflags": "+faststart"}
    with av.open(f"file:{path}", "w", format="mp4", container_options=options) as container:
        stream = container.add_stream("libx264", film.fps, {"crf": "21", "preset": "veryfast"})
        stream.width, stream.height = film.size
        stream.pix_fmt = "yuv420p"
        for surface, done in film.frames():
            pixels = np.frombuffer(pygame.image.tobytes(surface, "RGBA"), np.uint8)
            frame = av.VideoFrame.from_ndarray(pixels.reshape(*film.size[::-1], 4), "rgba")
            container.mux(stream.encode(frame))
            yield done
        container.mux(stream.encode())
