// A small program on the official SDK, for tests that need one beside the explorer.
//
//   client.js                                           only loads the SDK
//   client.js CONNECTION send ENTITY MESSAGES           a JSON array of the SDK's ServiceBusMessage; bodies are text
//   client.js CONNECTION receive ENTITY COUNT [REASON]  prints a line of JSON for each message and completes it or,
//                                                       given a reason, dead-letters it
import { ServiceBusClient } from "@azure/service-bus";

/**
 * @param {ServiceBusClient} client
 * @param {string[]} args
 */
async function send(client, [entity, json]) {
  /** @type {import("@azure/service-bus").ServiceBusMessage[]} */
  const messages = JSON.parse(json);
  await client.createSender(entity).sendMessages(messages.map((each) => ({ ...each, body: Buffer.from(each.body) })));
}

/**
 * @param {ServiceBusClient} client
 * @param {string[]} args
 */
async function receive(client, [entity, count, reason]) {
  const receiver = client.createReceiver(entity, { skipParsingBodyAsJson: true });
  for (let received = 0; received < Number(count); received++) {
    const [message] = await receiver.receiveMessages(1, { maxWaitTimeInMs: 60_000 });
    if (!message) {
      throw new Error(`Only ${received} of ${count} messages came from ${entity}.`);
    }
    if (reason) {
      await receiver.deadLetterMessage(message, { deadLetterReason: reason, deadLetterErrorDescription: "" });
    } else {
      await receiver.completeMessage(message);
    }
    const { messageId, subject, contentType, deliveryCount, applicationProperties } = message;
    const body = String(message.body);
    console.log(JSON.stringify({ body, messageId, subject, contentType, deliveryCount, applicationProperties }));
  }
}

const [connection, command, ...args] = process.argv.slice(2);
if (connection) {
  const client = new ServiceBusClient(connection, { retryOptions: { maxRetries: 0 } });
  try {
    await (command === "send" ? send : receive)(client, args);
  } finally {
    await client.close();
  }
}
