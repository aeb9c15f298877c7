"""The errors for anything a user can put right."""

from typing import Any


class UserError(ValueError):
    """Bad input or settings. The message names the cause and, where there is one, the fix."""

    def __reduce__(self) -> tuple[Any, ...]:
        # The default calls the constructor with the finished message, which is not what a subclass's takes.
        return ValueError.__new__, (type(self), *self.args), vars(self)


class DownloadError(UserError):
    """A file could not be fetched. Another try may work, so this is no reason to go on by another method."""
