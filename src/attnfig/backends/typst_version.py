"""The versions of Typst that the emitted source works on."""

OLDEST_TYPST = (0, 13)


def version_check(least: tuple[int, int] = OLDEST_TYPST, subject: str = "this figure") -> str:
    """A Typst statement that stops an older version with a plain message."""
    major, minor = least
    message = f'"{subject} needs Typst {major}.{minor} or later, and this is " + str(sys.version)'
    return f"assert(sys.version >= version({major}, {minor}), message: {message})"
