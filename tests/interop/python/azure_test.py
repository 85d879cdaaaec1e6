"""Debian's azure-servicebus, which speaks through uamqp and always over TLS."""

import unittest
import uuid
from datetime import datetime, timedelta, timezone
from unittest import mock

from azure.core.exceptions import HttpResponseError, ResourceExistsError, ResourceNotFoundError
from azure.servicebus import NEXT_AVAILABLE_SESSION, ServiceBusClient, ServiceBusMessage, exceptions
from azure.servicebus.management import (
    CorrelationRuleFilter, ServiceBusAdministrationClient, SqlRuleAction, SqlRuleFilter)

from broker import CERTIFICATE, HOST, KEY, PATIENCE, POLICY, TLS_CONNECTION, advance, new_queue


def receive(receiver):
    (message,) = receiver.receive_messages(1, PATIENCE)
    return message


class Scenario(unittest.TestCase):
    def setUp(self):
        # This version has no setting for the port of plain AMQP, so its 5671 is replaced by the broker's.
        self.enterContext(mock.patch("azure.servicebus._common._configuration.DEFAULT_AMQPS_PORT",
                                     int(HOST.split(":")[1])))
        self.client = self.connect()
        self.admin = self.enterContext(
            ServiceBusAdministrationClient.from_connection_string(TLS_CONNECTION, retry_total=0))

    def connect(self, key=KEY, **options):
        return self.enterContext(ServiceBusClient.from_connection_string(
            f"Endpoint=sb://localhost;SharedAccessKeyName={POLICY};SharedAccessKey={key}",
            connection_verify=CERTIFICATE, retry_total=0, **options))

    def send(self, entity, *messages):
        with self.client.get_queue_sender(entity) as sender:
            sender.send_messages(list(messages))


class MessagingTest(Scenario):
    def test_settles_in_every_way(self):
        queue = new_queue()
        properties = {"count": 3, "rate": 0.5, "rush": True, "id": uuid.uuid4()}
        self.send(queue, ServiceBusMessage("one", subject="order", application_properties=properties),
                  ServiceBusMessage("two"))
        receiver = self.client.get_queue_receiver(queue)
        self.assertEqual([str(message) for message in receiver.peek_messages(10)], ["one", "two"])

        receiver.abandon_message(receive(receiver))
        message = receive(receiver)
        self.assertEqual((str(message), message.subject, message.delivery_count), ("one", "order", 1))
        self.assertEqual({key.decode(): value for key, value in message.application_properties.items()}, properties)
        receiver.renew_message_lock(message)
        receiver.defer_message(message)
        receiver.dead_letter_message(receive(receiver), reason="Invalid", error_description="No supplier")

        dead = receive(self.client.get_queue_receiver(queue, sub_queue="deadletter", receive_mode="receiveanddelete"))
        self.assertEqual((str(dead), dead.dead_letter_reason), ("two", "Invalid"))
        receiver.complete_message(receiver.receive_deferred_messages(message.sequence_number)[0])
        self.assertEqual(receiver.peek_messages(10, sequence_number=1), [])

    def test_schedules_into_a_session(self):
        queue = new_queue(requiresSession=True)
        with self.client.get_queue_sender(queue) as sender:
            numbers = sender.schedule_messages([ServiceBusMessage(body, session_id="a") for body in ("gone", "kept")],
                                               datetime.now(timezone.utc) + timedelta(hours=1))
            sender.cancel_scheduled_messages(numbers[0])
        advance("1 h")
        with self.client.get_queue_receiver(queue, session_id=NEXT_AVAILABLE_SESSION) as receiver:
            self.assertEqual((receiver.session.session_id, str(receive(receiver))), ("a", "kept"))
            receiver.session.renew_lock()
            receiver.session.set_state("step 2")
            self.assertEqual(receiver.session.get_state(), b"step 2")
            with self.assertRaises(exceptions.SessionCannotBeLockedError):
                receive(self.client.get_queue_receiver(queue, session_id="a"))

    def test_websockets_carry_a_message_of_several_frames(self):
        queue = new_queue()
        client = self.connect(custom_endpoint_address=HOST)
        client.get_queue_sender(queue).send_messages(ServiceBusMessage("x" * 200_000))
        self.assertEqual(str(receive(client.get_queue_receiver(queue))), "x" * 200_000)

    def test_tls_carries_a_batch_of_several_frames(self):
        queue = new_queue()
        bodies = [letter * 50_000 for letter in "abcd"]
        self.send(queue, *map(ServiceBusMessage, bodies))
        receiver = self.client.get_queue_receiver(queue, receive_mode="receiveanddelete")
        self.assertEqual([str(receive(receiver)) for _ in bodies], bodies)

    def test_refusals_are_azures_exceptions(self):
        with self.assertRaises(exceptions.MessagingEntityDisabledError):
            self.send(new_queue(status="Disabled"), ServiceBusMessage("one"))
        with self.assertRaisesRegex(exceptions.ServiceBusAuthenticationError, "Status code: 404"):
            self.send("missing", ServiceBusMessage("one"))
        queue = new_queue()
        with self.assertRaises(exceptions.ServiceBusAuthenticationError):
            self.connect(key="wrong").get_queue_sender(queue).send_messages(ServiceBusMessage("one"))
        self.send(queue, ServiceBusMessage("one"))
        receiver = self.client.get_queue_receiver(queue)
        message = receive(receiver)
        advance("2 min")
        with self.assertRaises(exceptions.MessageLockLostError):
            receiver.renew_message_lock(message)


class AdministrationTest(Scenario):
    def test_creates_updates_and_deletes_a_queue(self):
        queue = self.admin.create_queue("team/billing/in", lock_duration=timedelta(seconds=45), requires_session=True)
        self.admin.update_queue(queue, max_delivery_count=3)
        queue = self.admin.get_queue(queue.name)
        self.assertEqual((queue.lock_duration.seconds, queue.requires_session, queue.max_delivery_count), (45, True, 3))
        self.send(queue.name, ServiceBusMessage("one", session_id="a"))
        self.assertEqual(self.admin.get_queue_runtime_properties(queue.name).active_message_count, 1)
        with self.assertRaises(ResourceExistsError):
            self.admin.create_queue(queue.name)
        with self.assertRaises(HttpResponseError):
            self.admin.update_queue(queue, lock_duration=timedelta(minutes=6))
        self.admin.delete_queue(queue.name)
        with self.assertRaises(ResourceNotFoundError):
            self.admin.get_queue(queue.name)

    def test_rules_and_forwards_route(self):
        target = new_queue()
        self.admin.update_topic(self.admin.create_topic("orders"), auto_delete_on_idle=timedelta(days=1))
        self.admin.update_subscription("orders", self.admin.create_subscription("orders", "s"), forward_to=target)
        self.admin.delete_rule("orders", "s", "$Default")
        self.admin.create_rule("orders", "s", "large", filter=SqlRuleFilter("total > @limit", {"@limit": 100}),
                               action=SqlRuleAction("SET tier = 'gold'"))
        rush = self.admin.create_rule("orders", "s", "rush", filter=CorrelationRuleFilter(label="order"))
        rush.filter.properties = {"rush": True}
        self.admin.update_rule("orders", "s", rush)
        large, rush = self.admin.list_rules("orders", "s")
        self.assertEqual((large.filter.parameters, rush.filter.properties), ({"@limit": 100}, {"rush": True}))

        self.send("orders", *(ServiceBusMessage(str(total), application_properties={"total": total})
                              for total in (5, 500)))
        message = receive(self.client.get_queue_receiver(target))
        self.assertEqual((str(message), message.application_properties[b"tier"]), ("500", b"gold"))

    def test_lists_in_pages(self):
        self.admin.create_topic("paged")
        names = [f"s{number}" for number in range(100, 205)]
        for name in names:
            self.admin.create_subscription("paged", name)
        self.assertEqual([subscription.name for subscription in self.admin.list_subscriptions("paged")], names)
        self.assertIn("paged", [topic.name for topic in self.admin.list_topics()])
        self.assertEqual(self.admin.get_namespace_properties().messaging_sku, "Standard")
