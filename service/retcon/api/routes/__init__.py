"""Every route of the API."""

from . import credentials, disputes, encounters, health, jobs, log, options, report, rosters, rulesets, stream, webhooks

ROUTES = [
    route
    for module in (
        encounters,
        options,
        log,
        report,
        stream,
        webhooks,
        jobs,
        disputes,
        credentials,
        rosters,
        rulesets,
        health,
    )
    for route in module.routes
]
