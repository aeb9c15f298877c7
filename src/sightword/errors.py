"""The error for anything a user can put right."""


class UserError(ValueError):
    """Bad input or settings. The message names the cause and, where there is one, the fix."""
