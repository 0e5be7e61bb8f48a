"""The floor: bare Flask, which appends each request to a stream and judges nothing."""

import secrets

from flask import Flask, request
from redis import Redis


def create_app(store_url):
    app, redis = Flask("floor"), Redis.from_url(store_url)

    @app.post("/v1/encounters")
    def create():
        id = secrets.token_hex(12)
        redis.xadd(f"floor:{id}", {"entry": request.get_data()})
        return {"state": {"id": id}}, 201

    @app.post("/v1/encounters/<id>/commands")
    def command(id):
        return {"id": redis.xadd(f"floor:{id}", {"entry": request.get_data()}).decode()}, 201

    @app.get("/v1/encounters/<id>")
    def state(id):
        return {"version": redis.xlen(f"floor:{id}")}

    return app
