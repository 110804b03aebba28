"""The settings that describe the instance. They are plain dataclasses: pydantic checks them only when a file is read."""

from dataclasses import dataclass, field


@dataclass(frozen=True, kw_only=True)
class Fixtures:
    """What a metric's settings, the command line or one case can put on the instance."""

    tables: str | list[str] = field(default_factory=list)
    """Files or folders of rows for GlideRecord."""
    includes: str | list[str] = field(default_factory=list)
    """Script includes: `.js` files, folders of them, or update sets."""
