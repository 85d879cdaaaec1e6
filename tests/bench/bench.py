"""Measures Busbar, with its default settings, beside RabbitMQ 4. Only ratios from one run mean anything."""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from brokers import Broker, Busbar, RabbitMq, Timing
from growth import Jobs, Times
from sdk_jobs import ENTITIES, sdk_programs, time_sdk

AnyBroker = TypeVar("AnyBroker", bound=Broker)
ROOMY = {"maxSizeInMegabytes": 81920}
ROUNDS = 5


class Run(ExitStack):
    """Hands out brokers, and stops them at its end."""

    def __init__(self, programs: Path, scratch: Path) -> None:
        super().__init__()
        self.programs = programs
        self.scratch = Path(self.enter_context(tempfile.TemporaryDirectory(dir=scratch)))
        self.count = 0

    def own(self, make: Callable[[Path, Path], AnyBroker]) -> AnyBroker:
        self.count += 1
        broker = make(self.programs, self.scratch / str(self.count))
        self.callback(broker.stop)
        return broker

    def busbar(self, **topology: list[dict[str, Any]]) -> Busbar:
        broker = self.own(lambda programs, folder: Busbar(programs, folder, **topology))
        broker.start()
        return broker


def median_of(measure: Callable[[], float]) -> float:
    return statistics.median(measure() for _ in range(ROUNDS))


def bare_sync_microseconds(folder: Path) -> float:
    with open(folder / "sync", "wb", buffering=0) as file:
        def once() -> float:
            began = time.perf_counter()
            os.pwrite(file.fileno(), b"x" * 1024, 0)
            os.fdatasync(file.fileno())
            return (time.perf_counter() - began) * 1e6
        return statistics.median(once() for _ in range(2000))


def beside_rabbitmq(run: Run) -> Iterator[str]:
    busbar = run.own(lambda programs, folder: Busbar(programs, folder, queues=[{"name": "q", **ROOMY}]))
    rabbit = run.own(RabbitMq)
    ours, theirs = busbar.start(), rabbit.start()
    yield f"start: {ours * 1000:.0f} ms, 1/{theirs / ours:.0f} of RabbitMQ's {theirs:.1f} s"
    ours, theirs = busbar.mebibytes(), rabbit.mebibytes()
    yield f"idle memory: {ours:.0f} MiB, 1/{theirs / ours:.1f} of RabbitMQ's {theirs:.0f} MiB"

    queues: dict[str, tuple[Broker, str]] = {"busbar": (busbar, "q")}
    queues |= {kind: (rabbit, f"/queues/{kind}") for kind in RabbitMq.queue_types}
    samples: dict[str, dict[str, list[float]]] = {}
    for _ in range(ROUNDS):  # In turns, so that a slow minute of the machine costs all three alike.
        for name, (broker, queue) in queues.items():
            results = {"send": broker.load(200_000, target=queue).rate,
                       "receive": broker.load(200_000, source=queue).rate,
                       "send and receive": broker.load(200_000, queue, queue).rate,
                       "one send": broker.load(3000, target=queue, window=1).median_microseconds}
            broker.load(3000, source=queue)
            for job, result in results.items():
                samples.setdefault(job, {}).setdefault(name, []).append(result)

    medians = {job: {name: statistics.median(all) for name, all in by_name.items()} for job, by_name in samples.items()}
    latency = medians.pop("one send")
    for job, rates in medians.items():
        best = max(RabbitMq.queue_types, key=rates.__getitem__)
        ours, theirs = rates["busbar"], rates[best]
        yield f"{job}: {ours:,.0f}/s, {ours / theirs:.1f}x the {best} queue's {theirs:,.0f}/s"
    sync = bare_sync_microseconds(run.scratch)
    ours, theirs = latency["busbar"] - sync, latency["quorum"] - sync
    yield f"one send beyond a {sync:.0f} us sync: {ours:.0f} us, {ours / theirs:.2f} of quorum's {theirs:.0f} us"


def routing(run: Run) -> Iterator[str]:
    def rule(key: int) -> dict[str, Any]:
        forms: list[dict[str, Any]] = [{"filter": f"key = {key}"}, {"filter": f"key IN ({key}, {key + 5000})"},
                                       {"correlation": {"properties": {"key": key}}}]
        return {"name": "r", **forms[key % 3]}

    def topic(name: str, count: int, rules: Callable[[int], list[dict[str, Any]]]) -> dict[str, Any]:
        subscriptions = [{"name": f"s{key}", "rules": rules(key)} for key in range(count)]
        return {"name": name, **ROOMY, "subscriptions": subscriptions}

    broker = run.busbar(topics=[topic("one", 1, lambda key: [rule(key)]), topic("many", 2000, lambda key: [rule(key)]),
                                topic("fan", 100, lambda _: [{"name": "all", "filter": "1=1"}])])
    one = median_of(lambda: broker.load(100_000, target="one").rate)
    many = median_of(lambda: broker.load(100_000, target="many", keys=2000).rate)
    yield f"2,000 subscriptions, one match: {many:,.0f}/s, {many / one:.2f} of one subscription's {one:,.0f}/s"

    broker.stop()
    size = (broker.folder / "data/busbar.db").stat().st_size
    broker.start()
    broker.load(1000, target="fan", size=65536)
    broker.stop()
    growth = (broker.folder / "data/busbar.db").stat().st_size - size
    yield f"64 KiB to 100 subscriptions: the store grows by {growth / (1000 * 65536):.2f} bodies a message"


def backlog(run: Run) -> Iterator[str]:
    busbar = run.busbar(queues=[{"name": "q", **ROOMY}])

    def round_trip() -> float:
        return busbar.load(200_000, "q", "q").rate

    empty = median_of(round_trip)
    busbar.load(1_000_000, target="q")
    yield f"a million waiting: {busbar.mebibytes():.0f} MiB resident"
    yield f"send and receive behind them: {median_of(round_trip) / empty:.2f} of the empty rate"
    busbar.stop()
    ours = busbar.start()
    busbar.stop()

    restarts = []
    for kind in RabbitMq.queue_types:
        rabbit = run.own(RabbitMq)
        rabbit.start()
        rabbit.load(1_000_000, target=f"/queues/{kind}")
        rabbit.stop()
        restarts.append(rabbit.start())
        rabbit.load(1, source=f"/queues/{kind}")
        rabbit.stop()
    yield f"restart with them: {ours:.2f} s, 1/{min(restarts) / ours:.0f} of RabbitMQ's {min(restarts):.1f} s"


def crowds(run: Run) -> Iterator[str]:
    count = 200_000

    def compared(what: str, few: Callable[[], Timing], many: Callable[[], Timing]) -> str:
        small, large = (median_of(lambda: load().broker_microseconds) for load in (few, many))
        return f"{what}: {large:.1f} us of the broker's processor a message, {large / small:.2f}x the small case's"

    one = run.busbar(queues=[{"name": "q", **ROOMY}, {"name": "chats", "requiresSession": True, **ROOMY}])
    yield compared("1,000 connections, against 10", *(partial(one.load, count, "q", "q", window=10, connections=number)
                                                      for number in (10, 1000)))
    alone, crowded = (median_of(lambda: one.load(3000, "q", window=1, idle=idle).median_microseconds)
                      for idle in (0, 1000))
    yield f"one send beside 1,000 idle connections: {crowded:.0f} us, {crowded / alone:.2f}x that beside none"
    yield compared("10,000 sessions, against 10",
                   *(partial(one.load, count, "chats", "chats", keys=number, sessions=True) for number in (10, 10_000)))
    one.stop()
    few, many = (run.busbar(queues=[{"name": f"q{key}"} for key in range(number)]) for number in (10, 10_000))
    yield compared("10,000 queues, against 10", partial(few.load, count, "q#", "q#", keys=10),
                   partial(many.load, count, "q#", "q#", keys=10_000))

    time.sleep(2)
    before = many.processor_seconds()
    time.sleep(10)
    yield f"idle with 10,000 queues: {(many.processor_seconds() - before) * 1e6:.0f} us of processor time in 10 s"


def large_message(run: Run) -> Iterator[str]:
    size = 100_000_000

    def through_amqp(broker: Busbar) -> None:
        broker.load(1, target="large", size=size)
        broker.load(1, source="large")

    def through_pubsub(broker: Busbar) -> None:
        call = partial(Jobs(broker, 0).request, authorization=broker.pubsub_authorization())
        call("GET", "/api/Subscribe?subscription=s&timeout=0")
        call("POST", "/api/Publish", json.dumps({"Content": "eHh4" * (size // 4)}))
        assert len(call("GET", "/api/Subscribe?subscription=s&deleteOnReceive=true")) > size

    for what, transfer in (("message", through_amqp), ("PubSub request", through_pubsub)):
        broker = run.busbar(queues=[{"name": "large", "maxMessageSizeInKilobytes": 102400}, {"name": "q"}])
        waits = []
        with ThreadPoolExecutor() as pool:
            transferred = pool.submit(transfer, broker)
            while not transferred.done():
                waits.append(broker.load(500, target="q", window=1).longest_microseconds / 1000)
            transferred.result()
        yield (f"a 100 MB {what}: peak memory {broker.mebibytes(peak=True) * 2**20 / size:.1f}x its size; "
               f"another client's sends wait at most {max(waits):.0f} ms")
        broker.stop()


def window(run: Run) -> Iterator[str]:
    for program in ("window_bench", "keystroke_bench"):
        yield from subprocess.check_output([run.programs / program], text=True).splitlines()


def growth_between(small: Times, large: Times, interface: str = "") -> Iterator[str]:
    for job, seconds in large.items():
        yield f"{interface}{job}: ten times the work takes {seconds / small[job]:.1f}x as long, {seconds:.2f} s"


def growth(run: Run) -> Iterator[str]:
    yield from growth_between(Jobs(run.busbar(), 1000).run(), Jobs(run.busbar(), 10_000).run())


def sdks(run: Run) -> Iterator[str]:
    with sdk_programs(run.programs.parent) as programs:
        for sdk, command in programs.items():
            small, large = (time_sdk(command, run.busbar(**ENTITIES), count) for count in (500, 5000))
            yield from growth_between(small, large, f"{sdk} SDK: ")


SECTIONS = {"peer": beside_rabbitmq, "routing": routing, "backlog": backlog, "crowds": crowds,
            "large": large_message, "growth": growth, "sdks": sdks, "window": window}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build folder, whose disk holds the brokers' data")
    parser.add_argument("--only", choices=SECTIONS, nargs="+", default=list(SECTIONS))
    options = parser.parse_args()
    for name in options.only:
        with Run(options.build.resolve() / "bin", options.build.resolve()) as run:
            for line in SECTIONS[name](run):
                print(line, flush=True)


if __name__ == "__main__":
    main()
