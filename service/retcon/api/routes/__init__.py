"""Every route of the API."""

from . import credentials, disputes, encounters, health, jobs, log, options, rosters, rulesets, stream

ROUTES = [
    route
    for module in (encounters, options, log, stream, jobs, disputes, credentials, rosters, rulesets, health)
    for route in module.routes
]
