"""The code of every warning. docs/warnings.md explains each."""

CODES = frozenset(
    """
    missing-key near-miss status-word wrong-type text-output object-output never-found missing-source
    delivery-differs unknown-shape not-diagnosed
    off-template partial-score indicator-count unknown-name console
    missing-table unknown-field missing-record missing-label missing-property missing-user inferred-type iso-date
    invalid-date unverified
    syntax rhino-syntax mode-disallowed scope-disallowed mode-unsupported scope-unsupported engine-differs
    field-object condition-assigns loop-key never-called
    """.split()  # noqa: SIM905
)
