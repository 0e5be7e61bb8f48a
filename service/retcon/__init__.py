"""Retcon referees tabletop combat. Its public surface is the HTTP API and the command line."""
