"""`mst resolve-model`: the model that the configuration gives a provider."""

from __future__ import annotations

import click

from maestro.cli.output import Output, prints
from maestro.core import config
from maestro.core import schema as s
from maestro.core.errors import warn
from maestro.core.project import Project
from maestro.core.validation import spelled_as
from maestro.providers import models

_DEFAULT = "default"
_SCHEMA = s.record(
    {"provider": s.string(), "model": s.nullable(s.text("Null where the CLI chooses for itself."))}
)


@click.command("resolve-model")
@click.argument("provider")
@click.argument("tier_or_section", default=_DEFAULT)
@prints(_SCHEMA)
def resolve_model(provider: str, tier_or_section: str) -> Output:
    """Print the model that is set for a provider.

    TIER_OR_SECTION is `default`, a tier such as `premium`, or a section such as `debug`, which
    stands for the tier of the provider's seats there. Where no model is set, this prints nothing
    and exits 1: leave out the CLI's model flag.
    """
    settings = config.load(Project.find())
    provider = provider.lower()
    model = None
    if provider in settings["models.providers"] or provider in settings["providers"]:
        model = models.resolve(settings, provider, _tier(settings, provider, tier_or_section))
    else:
        warn(f"unknown provider {provider!r}")
    return Output({"provider": provider, "model": model}, model or "", 0 if model else 1)


def _tier(settings: config.Config, provider: str, word: str) -> str | None:
    tiers = models.tiers(settings, provider)
    word = spelled_as(word, [*tiers, *settings.merged, _DEFAULT])
    if word in tiers:
        return word
    if word != _DEFAULT and word not in settings.merged:
        warn(f"unknown tier {word!r} (known: {', '.join(tiers)}); using the default one")
    return models.section_tier(settings, word, provider)
