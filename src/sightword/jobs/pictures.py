"""From the name or address that a file gives a picture to the picture itself."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from sightword.data.pictures import WEB_ADDRESS, PictureError, decode_picture, locate_picture
from sightword.jobs.downloads import Downloads
from sightword.jobs.records import Job
from sightword.runtime.progress import log

MAX_FOLDERS_OF_AN_ADDRESS = 6


class Located(NamedTuple):
    """An `error` stops the job unless it is skipped. A `caution` only marks the row for review."""

    picture: Path | bytes | None = None
    error: str | None = None
    caution: str | None = None


class Pictures:
    """One serves all the files of a job, so that it fetches and remarks only once."""

    def __init__(self) -> None:
        self._downloads = Downloads()
        self._has_remarked = False

    def fetch(self, names: Iterable[str], job: Job) -> None:
        """Download, several at a time, those that `find` would have to."""
        if job.download_images and job.use_pictures:
            addresses = {name.strip() for name in names if is_web_address(name.strip())}
            self._downloads.fetch([address for address in addresses if not _by_file_name(address, job.image_dir)])

    def find(self, name: str, job: Job, is_link: bool = False) -> Located:
        name = name.strip()
        if not name or not job.use_pictures:
            return Located()
        if name.startswith("data:"):
            try:
                return Located() if name.startswith("data:image/svg") else Located(decode_picture(name))
            except PictureError as error:
                return Located(error=str(error))
        if is_web_address(name):
            return self._from_the_web(name, job)
        try:
            return Located(_linked(name, job) if is_link else locate_picture(name, job.picture_folder))
        except PictureError as error:
            return Located(error=str(error))

    def _from_the_web(self, address: str, job: Job) -> Located:
        if is_drawing(address):
            return Located()
        if path := _by_file_name(address, job.image_dir):
            return Located(path)
        if job.download_images:
            path, problem = self._downloads.result(address)
            return Located(path, caution=problem and f"Its picture was not downloaded: {problem}.")
        if job.image_dir:
            return Located(caution=f"Its picture, {path_of(address).rpartition('/')[2]}, is not in {job.image_dir}.")
        if not self._has_remarked:
            self._has_remarked = True
            log.warning(
                "The pictures are web addresses, so only the text is used. To use them, give --image-dir DIR, "
                "a folder that has them under their file names, or --download-images."
            )
        return Located()


def is_web_address(name: str) -> bool:
    return bool(WEB_ADDRESS.match(name)) and not name.startswith("data:")


def path_of(address: str) -> str:
    return unquote(re.split("[?#]", address)[0]).strip()


def is_drawing(address: str) -> bool:
    """Logos and icons are SVG, which is not read. A page is not refused for them."""
    return path_of(address).lower().endswith(".svg")


def _by_file_name(address: str, folder: Path | None) -> Path | None:
    """`…/2024/05/a.jpg?v=1` is `2024/05/a.jpg`, else `05/a.jpg`, else `a.jpg`. Nothing leads out of the folder."""
    if not folder:
        return None
    steps = [step for step in re.split(r"[/\\:]", path_of(address)) if step.strip('. "')]
    for count in range(min(len(steps), MAX_FOLDERS_OF_AN_ADDRESS + 1), 0, -1):
        path = locate_picture("./" + "/".join(steps[-count:]), folder)
        if path and os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises on overlong names)
            return path
    return None


def _linked(address: str, job: Job) -> Path | None:
    if is_drawing(address):
        return None
    path, root = path_of(address), job.image_dir or job.folder or job.input.parent
    is_in_site = job.input.resolve().is_relative_to(root.resolve())
    # As in a browser, a relative address starts from the page, and the folder stands for the site's root.
    return locate_picture(path.lstrip("/"), job.input.parent if is_in_site and not path.startswith("/") else root)
