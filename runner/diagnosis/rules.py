"""Every rule of the diagnosis, in the order in which their warnings are listed."""

from collections.abc import Iterator

from metricrig.parser.execution import Execution
from metricrig.parser.shape import shape_problems

from ..results.warning import ScriptWarning
from .comparisons import wrong_types, wrong_words
from .evidence import Evidence
from .keys import missing_keys, undeclared_inputs, wrong_wrapping
from .names import near_names
from .tool_data import near_input_keys, near_output_keys, never_found, object_outputs, text_outputs

_RULES = (
    missing_keys,
    undeclared_inputs,
    near_names,
    near_input_keys,
    wrong_words,
    wrong_types,
    object_outputs,
    near_output_keys,
    wrong_wrapping,
    text_outputs,
    never_found,
)


def diagnose(evidence: Evidence) -> list[ScriptWarning]:
    """The warnings that every rule draws from one watched evaluation."""
    return [warning for rule in _RULES for warning in rule(evidence)]


def unknown_shape(execution: Execution) -> Iterator[ScriptWarning]:
    """A warning if the execution's payload isn't shaped as the platform's are."""
    if problems := shape_problems(execution.envelope):
        lines = "".join(f"\n- {problem}" for problem in problems)
        message = f"This execution isn't shaped as the platform's are, so a score on it proves little:{lines}"
        yield ScriptWarning(code="unknown-shape", message=message)
