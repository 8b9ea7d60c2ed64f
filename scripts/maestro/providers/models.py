"""Which model a provider uses, from `models.providers`."""

from __future__ import annotations

from maestro.core.config import Config
from maestro.core.validation import spelled_as

_DEFAULT_TIER = "default_tier"
_USUAL_TIERS = ("premium", "economy")


def resolve(config: Config, provider: str, tier: str | None = None) -> str | None:
    """The model of `tier`, else of the provider's default tier. None leaves it to the CLI."""
    table = _table(config, provider)
    default = table.pop(spelled_as(_DEFAULT_TIER, table), None)
    return table.get(spelled_as(tier or default or "", table))


def tiers(config: Config, provider: str) -> list[str]:
    """The tiers that one may ask of a provider, whether or not they have a model."""
    table = _table(config, provider)
    table.pop(spelled_as(_DEFAULT_TIER, table), None)
    return list(dict.fromkeys([*_USUAL_TIERS, *table]))


def section_tier(config: Config, section: str, provider: str) -> str | None:
    """The tier that a section such as `debug` gives to a provider's seats."""
    agents = config.get(f"{section}.agents")
    seats = agents.get(provider.lower()) if isinstance(agents, dict) else None
    tier = seats.get("tier") if isinstance(seats, dict) else None
    return tier if isinstance(tier, str) else None


def _table(config: Config, provider: str) -> dict[str, str | None]:
    return dict(config["models.providers"].get(provider.lower(), {}))
