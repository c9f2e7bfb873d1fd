"""A home while it is being generated."""

import copy

import yaml


class Draft:
    def __init__(self, rng, judge):
        self.rng, self.judge = rng, judge
        self.config, self.dotenv, self.managed_dotenv = {}, {}, {}
        self.overlay = {} if rng.random() < 0.4 else None

    def chance(self, share):
        return self.rng.random() < share

    def maybe(self, share, path, *values):
        """With this chance, sets the key to one of the values: in the config, the overlay, or each in its own way."""
        if self.chance(share):
            layers = [self.config] if self.overlay is None or self.chance(0.6) else [self.overlay]
            layers += [self.config] if layers[0] is self.overlay and self.chance(0.5) else []
            for layer in layers:
                put(layer, path, self.rng.choice(values))

    def variable(self, share, name, *values):
        if self.chance(share):
            file = self.managed_dotenv if self.overlay is not None and self.chance(0.2) else self.dotenv
            file[name] = self.rng.choice(values)

    def files(self):
        def assignments(variables):
            return "".join(f"{name}={value}\n" for name, value in variables.items())

        files = {"home/config.yaml": dump(self.config), "home/.env": assignments(self.dotenv)}
        if self.overlay is not None:
            files |= {"managed/config.yaml": dump(self.overlay), "managed/.env": assignments(self.managed_dotenv)}
        return files

    def write(self, folder):
        for name, text in self.files().items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text)
        return folder

    def __str__(self):
        return "".join(f"--- {name}\n{text}" for name, text in self.files().items() if text)


def dump(data):
    return yaml.safe_dump(data, sort_keys=False, default_flow_style=None, width=200) if data else ""


def put(data, path, value):
    """A section that is already a bare value stays so."""
    *sections, name = path.split(".")
    for section in sections:
        data = data.setdefault(section, {})
        if not isinstance(data, dict):
            return
    data[name] = copy.deepcopy(value)
