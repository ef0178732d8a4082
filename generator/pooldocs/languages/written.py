"""Text that needs no escape."""


class Written(str):
    """Text that is already written in `language`, so a snippet of that language takes it unescaped."""

    language: str

    def __new__(cls, text: str, language: str) -> "Written":
        written = super().__new__(cls, text)
        written.language = language
        return written
