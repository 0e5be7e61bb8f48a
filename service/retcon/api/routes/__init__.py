"""Every route of the API."""

from . import credentials, disputes, encounters, health, jobs, log, rosters, rulesets, stream

ROUTES = [
    route
    for module in (encounters, log, stream, jobs, disputes, credentials, rosters, rulesets, health)
    for route in module.routes
]
