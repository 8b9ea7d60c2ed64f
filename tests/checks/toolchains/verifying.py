"""Run `mst verify` on a committed project, so that only the tools' evidence is in play."""


class Verified(dict):
    """A verdict record, with short ways to look into it."""

    def outcomes(self, step):
        return [found["outcome"] for found in self["steps"] if found["step"] == step]

    def step(self, name):
        (found,) = (found for found in self["steps"] if found["step"] == name)
        return found

    @property
    def counts(self):
        return tuple(self["tests"][outcome] for outcome in ("passed", "failed", "skipped"))

    @property
    def places(self):
        return [(d["category"], d["file"], d["line"]) for d in self["diagnostics"]]

    @property
    def codes(self):
        return [found["code"] for found in self["diagnostics"]]

    @property
    def failed(self):
        return [found["test"] for found in self["diagnostics"] if found["test"]]


def verify(ws, verdict, *flags, commit=True, env=None):
    """Expect `verdict`, and that checking leaves nothing for git to see."""
    if commit:
        ws.commit()
    before = ws.git("status", "--porcelain")
    record = Verified(ws.mst("verify", "--json", *flags, code=None, env=env).json)
    assert record["verdict"] == verdict, [record[k] for k in ("reasons", "steps", "diagnostics")]
    assert "--fix" in flags or ws.git("status", "--porcelain") == before
    return record
