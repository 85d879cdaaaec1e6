import assert from "node:assert/strict";
import { test } from "node:test";
import { admin, all, locked, newQueue, newTopic, send } from "./scenario.js";

/**
 * @param {object} actual
 * @param {object} expected
 */
function assertHas(actual, expected) {
  assert.deepEqual({ ...actual }, { ...actual, ...expected });
}

test("a queue is created, updated and deleted", async () => {
  const wanted = {
    lockDuration: "PT45S",
    maxSizeInMegabytes: 2048,
    requiresSession: true,
    requiresDuplicateDetection: true,
    defaultMessageTimeToLive: "P2D",
    maxDeliveryCount: 8,
    userMetadata: "<notes> & more",
  };
  const name = await newQueue(wanted);
  const queue = await admin.getQueue(name);
  assertHas(queue, wanted);
  assertHas(await admin.updateQueue({ ...queue, maxDeliveryCount: 3 }), { ...wanted, maxDeliveryCount: 3 });
  await admin.deleteQueue(name);
  assert.equal(await admin.queueExists(name), false);
});

test("a topic, a subscription and a rule are created, updated and deleted", async () => {
  const topic = await newTopic();
  assertHas(await admin.updateTopic({ ...(await admin.getTopic(topic)), autoDeleteOnIdle: "P1D" }), {
    autoDeleteOnIdle: "P1D",
  });
  const subscription = await admin.createSubscription(topic, "s", { lockDuration: "PT5M" });
  await admin.updateSubscription({ ...subscription, maxDeliveryCount: 2 });
  assertHas(await admin.getSubscription(topic, "s"), {
    topicName: topic,
    subscriptionName: "s",
    lockDuration: "PT5M",
    maxDeliveryCount: 2,
  });

  const filter = {
    sqlExpression: "total > @limit AND region = @text AND rush = @flag",
    sqlParameters: { "@limit": 2.5, "@text": "a", "@flag": true },
  };
  const rule = await admin.createRule(topic, "s", "r", filter, { sqlExpression: "SET x = 1" });
  assertHas(rule.filter, filter);
  const correlation = { subject: "order", applicationProperties: { count: 3, due: new Date("2030-01-02T03:04:05Z") } };
  await admin.updateRule(topic, "s", { ...rule, filter: correlation });
  assertHas((await admin.getRule(topic, "s", "r")).filter, correlation);
  await admin.deleteRule(topic, "s", "$Default");
  assert.deepEqual(
    (await all(admin.listRules(topic, "s"))).map(({ name }) => name),
    ["r"],
  );

  await admin.deleteSubscription(topic, "s");
  assert.deepEqual(await all(admin.listSubscriptions(topic)), []);
  await admin.deleteTopic(topic);
  await assert.rejects(admin.getTopic(topic), { code: "MessageEntityNotFoundError" });
});

test("lists come in pages", async () => {
  const topic = await newTopic();
  const names = Array.from({ length: 105 }, (_, number) => `paged/${100 + number}`);
  await Promise.all(names.map((name) => admin.createQueue(name)));
  assert.deepEqual(
    (await all(admin.listQueues())).map(({ name }) => name).filter((name) => name.startsWith("paged/")),
    names,
  );
  await Promise.all(["a", "b", "c"].map((name) => admin.createSubscription(topic, name)));
  const pages = await all(admin.listSubscriptions(topic).byPage({ maxPageSize: 2 }));
  assert.deepEqual(
    pages.map((page) => page.map((each) => each.subscriptionName)),
    [["a", "b"], ["c"]],
  );
});

test("runtime properties count", async () => {
  const { queue, receiver, message } = await locked();
  await receiver.deadLetterMessage(message);
  await send(queue, "a", "b");
  assertHas(await admin.getQueueRuntimeProperties(queue), {
    activeMessageCount: 2,
    deadLetterMessageCount: 1,
    totalMessageCount: 3,
  });
  const topic = await newTopic();
  await admin.createSubscription(topic, "s");
  await send(topic, "one");
  assertHas(await admin.getTopicRuntimeProperties(topic), { subscriptionCount: 1 });
  assertHas(await admin.getSubscriptionRuntimeProperties(topic, "s"), { activeMessageCount: 1 });
  assertHas(await admin.getNamespaceProperties(), { messagingSku: "Standard" });
});

test("administration refuses as on Azure", async () => {
  await assert.rejects(admin.createQueue(await newQueue()), { code: "MessageEntityAlreadyExistsError" });
  await assert.rejects(admin.deleteQueue("missing"), { code: "MessageEntityNotFoundError" });
  await assert.rejects(newQueue({ lockDuration: "PT6M" }), { code: "ServiceError", statusCode: 400 });
});
