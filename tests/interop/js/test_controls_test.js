import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { advance, assertHolds, client, connect, connection, control, locked } from "./scenario.js";
import { newQueue, next, send, take } from "./scenario.js";

/** @param {string[]} command */
function busbar(...command) {
  execFileSync(String(process.env.BUSBAR_PROGRAM), [...command, "--connection", connection]);
}

/**
 * @param {string} entity
 * @param {string} kind
 * @param {string} call
 * @param {object} [more]
 */
function inject(entity, kind, call, more) {
  return control("faults", { entity, kind, calls: [call], count: 1, ...more });
}

test("an injected busy server is retried, and a lost lock is not", async () => {
  const { queue, receiver, message } = await locked();
  await inject(queue, "serverBusy", "send");
  await assert.rejects(send(queue, "refused"), { code: "ServiceBusy", retryable: true });
  await inject(queue, "lockLost", "settle");
  await assert.rejects(receiver.completeMessage(message), { code: "MessageLockLost", retryable: false });
  assert.equal((await next(receiver)).deliveryCount, 1);
});

test("the SDK's retries hide a busy server and a dropped connection", async () => {
  const queue = await newQueue();
  // The SDK notices that a send lost its connection only when that send times out.
  const retrying = connect(connection, { retryOptions: { maxRetries: 3, retryDelayInMs: 10, timeoutInMs: 4000 } });
  const sender = retrying.createSender(queue);
  await inject(queue, "serverBusy", "send", { count: 2 });
  await sender.sendMessages({ body: "one" });
  await inject(queue, "dropConnection", "send");
  await sender.sendMessages({ body: "two" });
  await assertHolds(queue, "one", "two");
});

test("injected latency holds a message back", async () => {
  const queue = await newQueue();
  await send(queue, "slow");
  await inject(queue, "latency", "receive", { delay: "10 min" });
  const receiver = client.createReceiver(queue);
  assert.deepEqual(await receiver.receiveMessages(1, { maxWaitTimeInMs: 500 }), []);
  await advance("10 min");
  assert.equal((await next(receiver)).body, "slow");
});

test("tokens, lock renewal and scheduling work on a clock that is paused 90 days ahead", async () => {
  busbar("clock", "pause");
  try {
    await advance("90 d");
    const { queue, receiver, message } = await locked();
    await advance("50 s");
    const secondsLeft = ((await receiver.renewMessageLock(message)).getTime() - Date.now()) / 1000;
    assert.ok(secondsLeft > 0 && secondsLeft <= 60, `The lock ends in ${secondsLeft} s.`);
    await advance("50 s");
    await receiver.completeMessage(message);

    const sender = connect(connection).createSender(queue);
    await sender.scheduleMessages({ body: "later" }, new Date(Date.now() + 3_600_000));
    await advance("1 h");
    assert.equal((await take(queue)).body, "later");
  } finally {
    busbar("clock", "resume");
  }
});

test("a reset ends locks and leaves receivers open", async () => {
  const { queue, receiver, message } = await locked();
  busbar("reset");
  await assert.rejects(receiver.completeMessage(message), { code: "MessageLockLost" });
  await send(queue, "after");
  assert.equal((await next(receiver)).body, "after");
});
