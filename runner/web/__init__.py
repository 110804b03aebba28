"""What runs in a browser: the report's page in `report/`, the editor's in `editor/`, and what both use in `common/`.

The modules here make the data that `common/` draws.
"""
