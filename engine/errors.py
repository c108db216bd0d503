from engine.text import Text


class InputError(Exception):
    """Input that cannot be used. Its text names the cause, for the person who gave the input."""

    def __init__(self, text: Text) -> None:
        super().__init__(text.en)
        self.text = text
