"""Why a manifest cannot be applied."""


class Mistake(Exception):
    """Each sentence names its place in the file, and quotes nothing that could be a key."""

    def __init__(self, *sentences: str) -> None:
        super().__init__("\n".join(sentences))
        self.sentences = sentences
