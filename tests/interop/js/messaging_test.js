import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { test } from "node:test";
import {
  advance,
  apply,
  assertHolds,
  bodies,
  client,
  deadLetters,
  locked,
  newQueue,
  newTopic,
  next,
  receive,
  send,
  take,
} from "./scenario.js";

test("abandon returns a message with new properties, and complete removes it", async () => {
  const { queue, receiver, message } = await locked();
  await receiver.abandonMessage(message, { attempt: 2 });
  const again = await next(receiver);
  assert.deepEqual([message.deliveryCount, again.deliveryCount, again.applicationProperties], [0, 1, { attempt: 2 }]);
  await receiver.completeMessage(again);
  await assertHolds(queue);
});

test("a lock is renewed, and lost when it expires", async () => {
  const { queue, receiver, message } = await locked({ lockDuration: "PT5M", maxDeliveryCount: 1 });
  await advance("3 min");
  assert.ok((await receiver.renewMessageLock(message)).getTime() > Date.now() + 4 * 60_000);
  await advance("3 min");
  await assertHolds(queue, "one");
  await advance("3 min");
  await assert.rejects(receiver.renewMessageLock(message), { code: "MessageLockLost" });
  await assert.rejects(receiver.completeMessage(message), { code: "MessageLockLost" });
  assert.equal((await take(deadLetters(queue))).deadLetterReason, "MaxDeliveryCountExceeded");
});

test("peek pages", async () => {
  const queue = await newQueue();
  await send(queue, "1", "2", "3");
  const receiver = client.createReceiver(queue);
  assert.deepEqual(bodies(await receiver.peekMessages(2)), ["1", "2"]);
  assert.deepEqual(bodies(await receiver.peekMessages(2)), ["3"]);
  assert.deepEqual(await receiver.peekMessages(2), []);
});

test("a short receive drains its credit and keeps its link", async () => {
  const { queue, receiver, message } = await locked();
  assert.deepEqual(await receiver.receiveMessages(10, { maxWaitTimeInMs: 50 }), []);
  await send(queue, "two");
  assert.equal((await take(queue)).body, "two");
  await receiver.completeMessage(message);
});

test("a batch beyond the SDK's session window arrives in order", async () => {
  const queue = await newQueue();
  const sender = client.createSender(queue);
  const batch = await sender.createMessageBatch();
  assert.equal(batch.maxSizeInBytes, 256 * 1024);
  const numbers = Array.from({ length: 2500 }, (_, number) => number);
  assert.ok(numbers.every((body) => batch.tryAddMessage({ body })));
  await sender.sendMessages(batch);
  assert.deepEqual(
    bodies(await receive(client.createReceiver(queue, { receiveMode: "receiveAndDelete" }), 2500)),
    numbers,
  );
});

test("a large message needs a raised limit and spans frames", async () => {
  const body = randomBytes(3 << 20);
  await assert.rejects(client.createSender(await newQueue()).sendMessages({ body }), { code: "MessageSizeExceeded" });
  const queue = await newQueue({ maxMessageSizeInKilobytes: 4096 });
  await client.createSender(queue).sendMessages({ body });
  assert.ok(body.equals((await take(queue)).body));
});

test("subscribe completes what succeeds and abandons what throws", async () => {
  const queue = await newQueue();
  await send(queue, "1", "2", "3");
  const receiver = client.createReceiver(queue);
  /** @type {string[]} */
  const seen = [];
  await new Promise((resolve) => {
    receiver.subscribe({
      processMessage: async ({ body, deliveryCount }) => {
        if (body === "2" && deliveryCount === 0) {
          throw new Error("failed");
        }
        seen.push(body);
        if (body === "3") {
          resolve(undefined);
        }
      },
      processError: async ({ error }) => void seen.push(error.message),
    });
  });
  assert.deepEqual(seen, ["1", "failed", "2", "3"]);
});

test("a deferred message is received by number only", async () => {
  const { queue, receiver, message } = await locked();
  const number = message.sequenceNumber;
  assert.ok(number);
  await receiver.deferMessage(message);
  await send(queue, "two");
  assert.equal((await take(queue)).body, "two");
  const [deferred] = await receiver.receiveDeferredMessages(number);
  assert.equal(deferred.state, "deferred");
  await assert.rejects(receiver.receiveDeferredMessages(number), { code: "MessageNotFound" });
  await receiver.deadLetterMessage(deferred, { deadLetterReason: "Late", deadLetterErrorDescription: "Too late" });
  assert.equal((await take(deadLetters(queue))).deadLetterErrorDescription, "Too late");
});

test("a scheduled message waits and can be cancelled", async () => {
  const queue = await newQueue();
  const sender = client.createSender(queue);
  const numbers = await sender.scheduleMessages(
    [{ body: "kept" }, { body: "cancelled" }],
    new Date(Date.now() + 3_600_000),
  );
  await sender.cancelScheduledMessages(numbers[1]);
  await send(queue, "now");
  assert.equal((await take(queue)).body, "now");
  await advance("1 h");
  assert.equal((await take(queue)).body, "kept");
  await assertHolds(queue);
});

test("an expired message is dead-lettered", async () => {
  const queue = await newQueue({ defaultMessageTimeToLive: "PT1H", deadLetteringOnMessageExpiration: true });
  await send(queue, { body: "short", timeToLive: 300_000 }, "capped");
  await advance("6 min");
  assert.equal((await take(queue)).timeToLive, 3_600_000);
  assert.equal((await take(deadLetters(queue))).deadLetterReason, "TTLExpiredException");
});

test("a duplicate is dropped within the window", async () => {
  const queue = await newQueue({ requiresDuplicateDetection: true });
  await send(queue, { body: "first", messageId: "a" }, { body: "duplicate", messageId: "a" });
  await advance("11 min");
  await send(queue, { body: "after the window", messageId: "a" });
  await assertHolds(queue, "first", "after the window");
});

test("a missing, disabled, full or idle entity refuses as on Azure", async () => {
  await assert.rejects(send("missing", "one"), { code: "MessagingEntityNotFound" });
  await assert.rejects(take("missing"), { code: "MessagingEntityNotFound" });
  await assert.rejects(take(`${await newTopic()}/Subscriptions/missing`), { code: "MessagingEntityNotFound" });
  await assert.rejects(send(await newQueue({ status: "SendDisabled" }), "one"), { code: "MessagingEntityDisabled" });
  await assert.rejects(take(await newQueue({ status: "ReceiveDisabled" })), { code: "MessagingEntityDisabled" });

  await apply("queue", "small", { maxSizeInMegabytes: 1 });
  const large = { body: Buffer.alloc(250_000) };
  for (let sent = 0; sent < 4; sent++) {
    await send("small", large);
  }
  await assert.rejects(send("small", large), { code: "QuotaExceeded" });

  const idle = await newQueue({ autoDeleteOnIdle: "PT5M" });
  await advance("6 min");
  await assert.rejects(send(idle, "one"), { code: "MessagingEntityNotFound" });
});
