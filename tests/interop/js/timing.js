// Times jobs through the JS SDK, on the entities of tests/bench/sdk_jobs.py. Prints each job's name and seconds.
// Usage: timing.js CONNECTION COUNT
import { ServiceBusClient } from "@azure/service-bus";

const count = Number(process.argv[3]);
const body = Buffer.alloc(1024, "x");
const client = new ServiceBusClient(process.argv[2]);
const receiver = client.createReceiver("plain", { skipParsingBodyAsJson: true, maxAutoLockRenewalDurationInMs: 0 });
const sender = client.createSender("plain");

/**
 * @param {string} job
 * @param {() => Promise<void>} work
 */
async function time(job, work) {
  const began = performance.now();
  await work();
  console.log(`${job}\t${(performance.now() - began) / 1000}`);
}

/**
 * @param {string} target
 * @param {(index: number) => Partial<import("@azure/service-bus").ServiceBusMessage>} fields
 */
async function sendInBatches(target, fields) {
  const batchSender = client.createSender(target);
  for (let first = 0; first < count * 10; first += 100) {
    await batchSender.sendMessages(Array.from({ length: 100 }, (_, index) => ({ body, ...fields(first + index) })));
  }
}

/**
 * @param {import("@azure/service-bus").ServiceBusReceiver} source
 * @param {number} total
 */
async function complete(source, total) {
  while (total > 0) {
    const messages = await source.receiveMessages(Math.min(total, 500));
    await Promise.all(messages.map((message) => source.completeMessage(message)));
    total -= messages.length;
  }
}

await time("send in batches", () => sendInBatches("plain", () => ({})));
await time("peek", async () => {
  while ((await receiver.peekMessages(250)).length > 0);
});
await time("receive and complete", () => complete(receiver, count * 10));
await time("send one at a time", async () => {
  for (let index = 0; index < count; index++) {
    await sender.sendMessages({ body });
  }
});
await time("send with duplicate detection", () => sendInBatches("unique", (index) => ({ messageId: `${index >> 1}` })));
await time("send past LIKE rules", () => sendInBatches("likes", () => ({ subject: "order-7-eu" })));
await time("schedule and cancel", async () => {
  for (let index = 0; index < count; index += 10) {
    const messages = Array.from({ length: 100 }, () => ({ body }));
    const numbers = await sender.scheduleMessages(messages, new Date(Date.now() + 86_400_000));
    await sender.cancelScheduledMessages(numbers.slice(0, 50));
  }
});
await sendInBatches("chats", (index) => ({ sessionId: `${Math.floor(index / 10)}` }));
await time("take and complete sessions", async () => {
  for (let index = 0; index < count; index++) {
    const session = await client.acceptNextSession("chats", { skipParsingBodyAsJson: true });
    await complete(session, 10);
    await session.close();
  }
});
await client.close();
