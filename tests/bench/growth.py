"""Jobs done through the HTTP APIs and the command line, to be timed at two sizes."""

import base64
import hmac
import http.client
import json
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any
from urllib.parse import quote

from brokers import Busbar

Times = dict[str, float]

QUEUE_XML = ('<entry xmlns="http://www.w3.org/2005/Atom"><content type="application/xml"><QueueDescription '
             'xmlns="http://schemas.microsoft.com/netservices/2010/10/servicebus/connect"/></content></entry>')


def token_for(broker: Busbar) -> str:
    resource, expiry = quote("sb://localhost", safe=""), int(time.time()) + 3600
    signature = base64.b64encode(hmac.digest(broker.password.encode(), f"{resource}\n{expiry}".encode(), "sha256"))
    return f"SharedAccessSignature sr={resource}&sig={quote(signature, safe='')}&se={expiry}&skn={broker.user}"


class Jobs:
    """The work of each job is in proportion to `count`. Its seconds are recorded under a name."""

    def __init__(self, broker: Busbar, count: int) -> None:
        self.broker = broker
        self.count = count
        self.times: Times = {}
        self.token = token_for(broker)
        self.connection = http.client.HTTPConnection("127.0.0.1", broker.port)

    @contextmanager
    def timed(self, name: str) -> Iterator[None]:
        began = time.perf_counter()
        yield
        self.times[name] = time.perf_counter() - began

    def request(self, method: str, path: str, body: str = "", authorization: str = "") -> bytes:
        self.connection.request(method, path, body.encode(), {"Authorization": authorization or self.token})
        response = self.connection.getresponse()
        answer = response.read()
        if response.status >= 300:
            raise RuntimeError(f"{method} {path}: {answer!r}")
        return answer

    def control(self, route: str, **body: Any) -> Any:
        return json.loads(self.request("POST", "/_busbar/" + route, json.dumps(body)))

    def fill(self, queue: str, fields: Callable[[int], dict[str, Any]], **settings: Any) -> None:
        self.control("entities", kind="queue", path=queue, settings=settings)
        for first in range(0, self.count * 10, 500):
            self.control("send/" + queue,
                         messages=[{"body": "x" * 1024, **fields(index)} for index in range(first, first + 500)])

    def entities(self) -> None:
        with self.timed("administration API: create queues"):
            for index in range(self.count // 2):
                self.request("PUT", f"/made{index}", QUEUE_XML)
        with self.timed("administration API: list them in pages"):
            for skip in range(0, self.count // 2, 100):
                self.request("GET", f"/$Resources/queues?$skip={skip}&$top=100")
        self.control("entities", kind="topic", path="topic")
        with self.timed("control API: create subscriptions"):
            for index in range(self.count // 5):
                self.control("entities", kind="subscription", path=f"topic/subscriptions/s{index}",
                             rules=[{"name": "r", "filter": f"name LIKE '%-{index}-%'"}])
        with self.timed("control API: route past their LIKE rules"):
            self.control("send/topic", messages=[{"properties": {"name": "order-7-eu"}}] * 500)
        with self.timed("control API: apply a topology"):
            self.control("apply", entities=[{"kind": "queue", "path": f"q{index}"} for index in range(self.count // 3)])
        with self.timed("command line: export it"):
            self.broker.command("topology", "export")

    def messages(self) -> None:
        self.control("entities", kind="queue", path="rest")
        with self.timed("REST: send"):
            for _ in range(self.count):
                self.request("POST", "/rest/messages", "x" * 1024)
        with self.timed("REST: receive and delete"):
            for _ in range(self.count):
                self.request("DELETE", "/rest/messages/head?timeout=1")
        with self.timed("control API: send with duplicate detection"):
            self.fill("unique", lambda index: {"messageId": str(index)}, requiresDuplicateDetection=True)
        with self.timed("command line: peek"):
            self.broker.command("peek", "unique", "--all", "--json")
        with self.timed("command line: search by text"):
            self.broker.command("search", "unique", "--text", "absent", "--total")
        with self.timed("command line: search by filter"):
            self.broker.command("search", "unique", "--filter", "sys.MessageId LIKE '%77'", "--all", "--json")
        with self.timed("control API: scroll through them by position"):
            for position in range(0, self.count * 10, 200):
                self.control("browse/unique", position=position, count=200, bodyLimit=200)
        with self.timed("command line: export messages"):
            self.broker.command("messages", "export", "unique", self.broker.folder / "messages.jsonl")
        with self.timed("command line: import messages"):
            self.broker.command("messages", "import", "rest", self.broker.folder / "messages.jsonl")
        with self.timed("command line: receive"):
            self.broker.command("receive", "unique", "--all", "--json")
        self.fill("sessions", lambda index: {"sessionId": str(index % self.count)}, requiresSession=True)
        with self.timed("control API: take and complete sessions"):
            for _ in range(self.count):
                taken = self.control("receive/sessions", count=10, nextSession=True)["messages"]
                self.control("complete/sessions", lockTokens=[message["lockToken"] for message in taken])

    def dead_letters(self) -> None:
        self.fill("late", lambda _: {"timeToLive": "1 min"}, deadLetteringOnMessageExpiration=True)
        with self.timed("control API: expire messages"):
            self.control("clock/advance", by="2 min")
            while json.loads(self.request("GET", "/_busbar/entities/late"))["counts"]["active"]:
                pass
        with self.timed("command line: resubmit"):
            self.broker.command("resubmit", "late", "--all")
        self.broker.command("messages", "dead-letter", "late", "--all")
        with self.timed("command line: resubmit with a SQL action"):
            self.broker.command("resubmit", "late", "--all", "--action", "SET region = 'EU'")
        with self.timed("command line: purge"):
            self.broker.command("purge", "late")

    def pubsub(self) -> None:
        call = partial(self.request, authorization=self.broker.pubsub_authorization())
        poll = "/api/Subscribe?subscription=s&timeout=0&batchSize=100"
        call("GET", poll)
        with self.timed("PubSub: publish"):
            for _ in range(self.count):
                call("POST", "/api/Publish", json.dumps({"Content": "eHh4" * 342, "Context": {"Service": "Test"}}))
        with self.timed("PubSub: subscribe and acknowledge"):
            while batch := call("GET", poll):
                for message in json.loads(batch):
                    acknowledgement = {"Subscription": "s", "LockToken": message["LockToken"]}
                    call("POST", "/api/Acknowledge", json.dumps(acknowledgement))

    def topology_files(self) -> None:
        subscriptions = [{"name": f"s{key}", "rules": [{"name": "r", "filter": f"key = {key} AND total > {key % 7}"}]}
                         for key in range(self.count // 10)]  # With ARM's $Default rules, up to Azure's 2,000.
        source, template = self.broker.folder / "large.json", self.broker.folder / "large.arm.json"
        topics = [{"name": "large", "subscriptions": subscriptions}]
        source.write_text(json.dumps({"busbarTopology": 1, "topics": topics}))
        busbar = self.broker.programs / "busbar"
        offline = partial(subprocess.run, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        with self.timed("command line: lint subscriptions"):  # It has findings, so its status is 1.
            offline([busbar, "rules", "lint", source])
        with self.timed("command line: convert them to ARM"):
            offline([busbar, "topology", "convert", source, template, "--format", "arm"], check=True)
        with self.timed("command line: apply that template"):
            self.broker.command("topology", "apply", template)

    def run(self) -> Times:
        self.messages()
        self.dead_letters()
        self.pubsub()
        self.topology_files()
        self.entities()
        return self.times
