import assert from "node:assert/strict";
import { test } from "node:test";
import {
  admin,
  apply,
  assertHolds,
  bodies,
  client,
  connect,
  deadLetters,
  newQueue,
  newTopic,
  next,
  receive,
  send,
  take,
  withKey,
} from "./scenario.js";

const skip = !process.env.BUSBAR_EMULATOR_TOPOLOGY && "The reference folder is absent.";

test("the emulator's topology routes by rule and dead-letters", { skip }, async () => {
  const emulator = connect(withKey("RootManageSharedAccessKey", "SAS_KEY_VALUE"));
  await emulator.createSender("topic.1").sendMessages([
    { body: "json", contentType: "application/json" },
    { body: "property", applicationProperties: { prop1: "value1" } },
    { body: "sql", messageId: "123456", applicationProperties: { userProp1: "value1" } },
  ]);
  for (const [index, expected] of [["json"], ["property"], ["json", "property", "sql"]].entries()) {
    const receiver = emulator.createReceiver("topic.1", `subscription.${index + 1}`, {
      receiveMode: "receiveAndDelete",
    });
    assert.deepEqual(bodies(await receive(receiver, expected.length)), expected);
    await assertHolds(receiver.entityPath);
  }

  const receiver = emulator.createReceiver("topic.1", "subscription.4");
  await receiver.deadLetterMessage(await next(receiver), {
    deadLetterReason: "Invalid",
    deadLetterErrorDescription: "No supplier",
  });
  const dead = await next(emulator.createReceiver("topic.1", "subscription.4", { subQueueType: "deadLetter" }));
  assert.deepEqual([dead.body, dead.to, dead.deadLetterReason], ["sql", "Entity", "Invalid"]);
  await assertHolds(receiver.entityPath);
});

test("the rule manager adds, lists and removes, and an action makes a copy", async () => {
  const topic = await newTopic();
  await admin.createSubscription(topic, "s");
  const manager = client.createRuleManager(topic, "s");
  const correlation = { subject: "order", applicationProperties: { region: "EU" } };
  await manager.createRule("a", correlation);
  await manager.createRule("b", { sqlExpression: "total > 10" }, { sqlExpression: "SET tier = 'gold'" });
  await assert.rejects(manager.createRule("a", correlation), { code: "MessagingEntityAlreadyExists" });

  const rules = [];
  for await (const { name, filter, action } of manager.listRules()) {
    rules.push([
      name,
      "sqlExpression" in filter ? filter.sqlExpression : filter.applicationProperties,
      action.sqlExpression,
    ]);
  }
  assert.deepEqual(rules, [
    ["$Default", "1=1", undefined],
    ["a", { region: "EU" }, undefined],
    ["b", "total > 10", "SET tier = 'gold'"],
  ]);

  await manager.deleteRule("$Default");
  await send(topic, "unmatched", {
    body: "order",
    subject: "order",
    applicationProperties: { region: "EU", total: 11 },
  });
  const copies = await receive(client.createReceiver(topic, "s"), 2);
  assert.deepEqual(copies.map((copy) => copy.applicationProperties?.tier).sort(), ["gold", undefined]);
});

test("messages and dead letters are forwarded, between names as frameworks make them", async () => {
  const errors = await newQueue();
  await admin.createQueue("team/billing/in", { forwardDeadLetteredMessagesTo: errors });
  await admin.createTopic("shop.contracts~orderplaced");
  await admin.createSubscription("shop.contracts~orderplaced", "s", { forwardTo: "team/billing/in" });
  await send("shop.contracts~orderplaced", "one");
  const receiver = client.createReceiver("team/billing/in");
  await receiver.deadLetterMessage(await next(receiver));
  assert.equal((await take(errors)).deadLetterSource, "team/billing/in");
});

test("a message makes at most four hops", async () => {
  const chain = [await newQueue()];
  while (chain.length < 6) {
    chain.unshift(await newQueue({ forwardTo: chain[0] }));
  }
  await send(chain[0], "one");
  assert.equal((await take(deadLetters(chain[4]))).deadLetterReason, "Maximum transfer hop count is exceeded.");
});

test("an unmatched message is rejected or caught", async () => {
  const topic = await newTopic();
  await admin.createSubscription(topic, "rest", {
    defaultRuleOptions: { name: "none", filter: { sqlExpression: "1=0" } },
  });
  await apply("topic", topic, { unmatchedMessages: "Reject" });
  await assert.rejects(send(topic, "rejected"), { message: /No subscription/, retryable: false });
  await apply("topic", topic, { unmatchedMessages: "CatchAll", catchAllSubscription: "rest" });
  await admin.updateTopic({ ...(await admin.getTopic(topic)), userMetadata: "An update leaves the catch-all alone." });
  await send(topic, "caught");
  await assertHolds(`${topic}/Subscriptions/rest`, "caught");
});

test("one subscription's rule error costs no other its copy", async () => {
  const topic = await newTopic();
  await admin.createSubscription(topic, "bad", {
    defaultRuleOptions: { name: "large", filter: { sqlExpression: "total > 10" } },
  });
  await admin.createSubscription(topic, "healthy");
  await send(topic, { body: "order", applicationProperties: { total: "text" } });
  assert.equal((await take(deadLetters(`${topic}/Subscriptions/bad`))).deadLetterReason, "FilterException");
  await assertHolds(`${topic}/Subscriptions/healthy`, "order");
});
