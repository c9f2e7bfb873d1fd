"""The areas in which the model is held against Hermes. Each has:

- `generate(draft)`, which adds random settings of its own to a home;
- `observe()`, which asks Hermes, in a process for that home alone;
- `differences(ours, theirs)`, where `ours` is the area's part of what `examples/effective.rs` prints.
"""

from . import platforms, providers, settings, toolsets

AREAS = {
    "settings": settings,
    "providers": providers,
    "toolsets": toolsets,
    "platforms": platforms,
}
