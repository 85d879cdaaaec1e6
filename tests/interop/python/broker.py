"""The broker that run.py started."""

import json
import os
import urllib.request
import uuid

CERTIFICATE = os.environ["SSL_CERT_FILE"]
TLS_CONNECTION = os.environ["BUSBAR_TLS_CONNECTION"]
HOST = TLS_CONNECTION.split(";")[0].removeprefix("Endpoint=sb://").rstrip("/")
POLICY = "RootManageSharedAccessKey"
KEY = "SAS_KEY_VALUE"
PATIENCE = 30


def control(route: str, body: object) -> None:
    request = urllib.request.Request(f"http://{HOST}/_busbar/{route}", json.dumps(body).encode(),
                                     {"Authorization": f"Bearer {KEY}"})
    urllib.request.urlopen(request, timeout=PATIENCE).close()


def advance(by: str) -> None:
    control("clock/advance", {"by": by})


def new_queue(**settings: object) -> str:
    name = uuid.uuid4().hex
    control("entities", {"kind": "queue", "path": name, "settings": settings})
    return name
