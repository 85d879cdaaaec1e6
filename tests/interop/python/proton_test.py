"""Qpid Proton: a general AMQP 1.0 client that knows nothing of Service Bus, and logs in with SASL PLAIN."""

import unittest
import uuid

import proton
from proton import Delivery, Described, Message, SSLDomain, Terminus, symbol, ulong
from proton.reactor import AtMostOnce, Filter, LinkOption
from proton.utils import BlockingConnection, LinkDetached

from broker import CERTIFICATE, HOST, KEY, PATIENCE, POLICY, control, new_queue

DECLARE, DISCHARGE, TRANSACTIONAL_STATE, ACCEPTED = ulong(0x31), ulong(0x32), ulong(0x34), ulong(0x24)


class Configure(LinkOption):
    def __init__(self, change):
        self.apply = change


def via(destination):
    properties = {symbol("com.microsoft:transfer-destination-address"): destination}
    return Configure(lambda link: setattr(link, "properties", properties))


class Transaction:
    def __init__(self, connection):
        self.connection = connection
        self.coordinator = connection.create_sender(
            None, name=str(uuid.uuid4()),
            options=Configure(lambda link: setattr(link.target, "type", Terminus.COORDINATOR)))
        (self.id,) = self.command(DECLARE, None).remote.data

    def command(self, descriptor, *fields):
        return self.coordinator.send(Message(body=Described(descriptor, list(fields))))

    def send(self, sender, message):
        self.enlist(sender.link.send(message), [self.id])

    def accept(self, receiver):
        self.enlist(receiver.fetcher.unsettled.popleft(), [self.id, Described(ACCEPTED, [])])

    def enlist(self, delivery, state):
        delivery.local.data = state
        delivery.update(TRANSACTIONAL_STATE)
        self.connection.wait(lambda: delivery.remote_state)
        assert delivery.remote_state == TRANSACTIONAL_STATE, delivery.remote.condition

    def end(self, commit):
        self.command(DISCHARGE, self.id, not commit)


class ProtonTest(unittest.TestCase):
    def setUp(self):
        self.connection = self.connect()

    def connect(self, scheme="amqp", password=KEY, **options):
        connection = BlockingConnection(f"{scheme}://{HOST}", timeout=PATIENCE, user=POLICY, password=password,
                                        allowed_mechs="PLAIN", allow_insecure_mechs=True, **options)
        self.addCleanup(connection.close)
        return connection

    def send(self, entity, *bodies, **fields):
        sender = self.connection.create_sender(entity)
        for body in bodies:
            sender.send(Message(body=body, **fields))
        sender.close()

    def peek(self, entity):
        connection = self.connect()
        replies = connection.create_receiver(f"{entity}/$management", name="replies")
        connection.create_sender(f"{entity}/$management").send(Message(
            id=ulong(7), reply_to="replies", properties={"operation": "com.microsoft:peek-message"},
            body={"from-sequence-number": 1, "message-count": proton.int32(100)}))
        reply = replies.receive()
        self.assertEqual(reply.correlation_id, 7)
        bodies = []
        for entry in (reply.body or {}).get("messages", []):
            message = Message()
            message.decode(entry["message"])
            bodies.append(message.body)
        return bodies

    def test_each_outcome_settles(self):
        queue = new_queue()
        self.send(queue, "one", "two")
        receiver = self.connection.create_receiver(queue, credit=0)
        for outcome, expected in [(Delivery.RELEASED, ("one", 0)), (Delivery.MODIFIED, ("one", 0)),
                                  (Delivery.ACCEPTED, ("one", 1)), (Delivery.REJECTED, ("two", 0))]:
            message = receiver.receive()
            self.assertEqual((message.body, message.delivery_count), expected)
            delivery = receiver.fetcher.unsettled.popleft()
            delivery.update(outcome)
            self.connection.wait(lambda: delivery.settled)
        self.assertEqual((self.peek(queue), self.peek(f"{queue}/$DeadLetterQueue")), ([], ["two"]))

    def test_amqp_types_pass_through_over_tls_in_small_frames(self):
        domain = SSLDomain(SSLDomain.MODE_CLIENT)
        domain.set_trusted_ca_db(CERTIFICATE)
        domain.set_peer_authentication(SSLDomain.VERIFY_PEER_NAME)
        self.connection = self.connect("amqps", ssl_domain=domain, max_frame_size=512)
        queue = new_queue()
        body = {"list": [1, symbol("two"), None], "bytes": b"\xff" * 100_000}
        fields = {"id": uuid.uuid4(), "correlation_id": ulong(5), "properties": {"short": proton.short(-3)}}
        self.send(queue, body, **fields)
        message = self.connection.create_receiver(queue, options=AtMostOnce()).receive()
        self.assertEqual((message.body, {name: getattr(message, name) for name in fields}), (body, fields))
        self.assertIsInstance(message.properties["short"], proton.short)
        self.assertEqual(self.peek(queue), [])

    def test_a_filter_accepts_a_session(self):
        queue = new_queue(requiresSession=True)
        self.send(queue, "a1", group_id="a")
        self.send(queue, "b1", group_id="b")
        receiver = self.connection.create_receiver(queue, options=Filter({symbol("com.microsoft:session-filter"): "b"}))
        self.assertEqual(receiver.receive().body, "b1")

    def test_a_transaction_sends_via_its_entity(self):
        for commit in (True, False):
            with self.subTest(commit=commit):
                self.connection = self.connect()
                source, destination = new_queue(), new_queue()
                self.send(source, "in")
                receiver = self.connection.create_receiver(source)
                receiver.receive()
                transaction = Transaction(self.connection)
                transaction.accept(receiver)
                transaction.send(self.connection.create_sender(source, options=via(destination)), Message(body="out"))
                self.assertEqual(self.peek(destination), [])
                transaction.end(commit)
                self.assertEqual((self.peek(source), self.peek(destination)), ([], ["out"]) if commit else (["in"], []))

    def test_a_send_via_to_a_disabled_entity_is_a_transfer_dead_letter(self):
        source, destination = new_queue(), new_queue()
        sender = self.connection.create_sender(source, options=via(destination))
        sender.send(Message(body="arrives"))
        control("apply", {"entities": [{"kind": "queue", "path": destination, "settings": {"status": "SendDisabled"}}]})
        sender.send(Message(body="stranded"))
        self.assertEqual(self.peek(destination), ["arrives"])
        self.assertEqual(self.peek(f"{source}/$Transfer/$DeadLetterQueue"), ["stranded"])

    def test_refusals_name_their_condition(self):
        with self.assertRaises(LinkDetached) as refusal:
            self.connection.create_sender("missing")
        self.assertEqual(refusal.exception.condition, "amqp:not-found")
        with self.assertRaisesRegex(proton.ConnectionException, "amqp:unauthorized-access"):
            self.connect(password="wrong")
