"""What a script can learn from an installed Hermes.

Each module in `AREAS` has `facts()`, which imports Hermes and returns JSON data by name. `rules/derived/AREA.json` holds the
history of those facts.
"""

AREAS = ["defaults", "lookups", "toolsets", "tools", "tool_search", "bundles", "own_names", "providers", "variables"]
