"""What a label that was given in the page makes of the one in the file, which may have changed since it was shown."""

from dataclasses import dataclass
from typing import Literal

from metricrig.parser.common.errors import Note

from ..batch.scored import Label

Word = Literal["pass", "fail"]


@dataclass(frozen=True)
class LabelChange:
    """A new label and note for an execution. A label or a note that the page didn't show is never replaced."""

    file: str
    execution: str
    label: Word | None
    """None takes the label away."""
    note: str
    over: Word | None
    """The label that the page showed."""
    seen: str
    """The note that the page showed."""
    only_note: bool
    """Whether a label that is in the file stays as it is."""

    def refusal(self, now: Label | None) -> str:
        """Why the file's label must stay as it is now, or ""."""
        if now and not self.only_note and now.word not in (self.over, self.label):
            yours = f" Your note: {self.note}" if self.note != self.seen else ""
            return (
                f"{self.file} says that {self.execution} should {now.word}, which the page hadn't shown, "
                f"so that stays. To change it, label it again.{yours}"
            )
        if now and not self.label and now.note not in ("", self.seen, self.note):
            return f"The note on {self.execution} had changed in {self.file}, so its label wasn't taken away."
        return ""

    def made_over(self, now: Label | None, tell: Note) -> Label | None:
        """The label to write. A note that has changed both in the file and in the page becomes the two, joined."""
        note = self.note
        if now and now.note not in (self.seen, note):
            if note == self.seen or (note and note in now.note):
                note = now.note
            elif now.note:
                note = f"{now.note}\n{note}".strip()
                tell(f"The note on {self.execution} had changed in {self.file}, so yours didn't replace it.")
        word = now.word if now and self.only_note else self.label
        return Label(word == "pass", note) if word else None
