"""Every route of the API."""

from . import credentials, encounters, health, jobs, log, rulesets

ROUTES = [route for module in (encounters, log, jobs, credentials, rulesets, health) for route in module.routes]
