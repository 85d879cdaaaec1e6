// Clients without retries for the broker that run.py started, and the steps that tests share.
import assert from "node:assert/strict";
import { randomUUID, webcrypto } from "node:crypto";
import { ServiceBusAdministrationClient, ServiceBusClient } from "@azure/service-bus";

/** @import { CreateQueueOptions, ServiceBusClientOptions, ServiceBusMessage } from "@azure/service-bus" */
/** @import { ServiceBusReceivedMessage, ServiceBusReceiver } from "@azure/service-bus" */

// The SDK expects this global, which Debian 12's Node.js 18 lacks.
if (!("crypto" in globalThis)) {
  Object.assign(globalThis, { crypto: webcrypto });
}

const patienceInMs = 30_000;
/** @type {ServiceBusClient[]} */
const clients = [];

export const connection = String(process.env.BUSBAR_CONNECTION);
export const tlsConnection = String(process.env.BUSBAR_TLS_CONNECTION);
export const host = new URL(connection.split(/[=;]/)[1]).host;
export const noRetries = { retryOptions: { maxRetries: 0, timeoutInMs: patienceInMs } };
export const client = connect(connection);
export const admin = new ServiceBusAdministrationClient(connection, noRetries);

/**
 * @param {string} connectionString
 * @param {ServiceBusClientOptions} [options]
 */
export function connect(connectionString, options) {
  const connected = new ServiceBusClient(connectionString, { ...noRetries, ...options });
  clients.push(connected);
  return connected;
}

export async function closeClients() {
  await Promise.all(clients.map((each) => each.close()));
}

/**
 * @param {string} policy
 * @param {string} key
 */
export function withKey(policy, key) {
  return `Endpoint=sb://${host};SharedAccessKeyName=${policy};SharedAccessKey=${key};UseDevelopmentEmulator=true;`;
}

/**
 * @param {string} route
 * @param {object} body
 */
export async function control(route, body) {
  const headers = { Authorization: "Bearer SAS_KEY_VALUE" };
  const response = await fetch(`http://${host}/_busbar/${route}`, {
    method: "POST",
    headers,
    body: JSON.stringify(body),
  });
  assert.ok(response.ok, await response.text());
}

/** @param {string} by */
export function advance(by) {
  return control("clock/advance", { by });
}

/**
 * Creates or updates an entity, also with settings that Azure lacks.
 * @param {string} kind
 * @param {string} path
 * @param {object} settings
 */
export function apply(kind, path, settings) {
  return control("apply", { entities: [{ kind, path, settings }] });
}

/** @param {CreateQueueOptions} [options] */
export async function newQueue(options) {
  return (await admin.createQueue(randomUUID(), options)).name;
}

export async function newTopic() {
  return (await admin.createTopic(randomUUID())).name;
}

/**
 * @param {string} entity
 * @param {(string | ServiceBusMessage)[]} messages
 */
export async function send(entity, ...messages) {
  const sender = client.createSender(entity);
  await sender.sendMessages(messages.map((each) => (typeof each === "string" ? { body: each } : each)));
  await sender.close();
}

/**
 * @param {ServiceBusReceiver} receiver
 * @param {number} count
 */
export async function receive(receiver, count) {
  const messages = [];
  while (messages.length < count) {
    /** @type {ServiceBusReceivedMessage[]} */
    const more = await receiver.receiveMessages(count - messages.length, { maxWaitTimeInMs: patienceInMs });
    assert.notEqual(more.length, 0, `Nothing came from ${receiver.entityPath}.`);
    messages.push(...more);
  }
  return messages;
}

/** @param {ServiceBusReceiver} receiver */
export async function next(receiver) {
  return (await receive(receiver, 1))[0];
}

/** @param {string} entity */
export function take(entity) {
  return next(client.createReceiver(entity, { receiveMode: "receiveAndDelete" }));
}

/**
 * A new queue with one message, which the receiver has locked.
 * @param {CreateQueueOptions} [options]
 */
export async function locked(options) {
  const queue = await newQueue(options);
  await send(queue, "one");
  const receiver = client.createReceiver(queue, { maxAutoLockRenewalDurationInMs: 0 });
  return { queue, receiver, message: await next(receiver) };
}

/** @param {ServiceBusReceivedMessage[]} messages */
export function bodies(messages) {
  return messages.map((message) => message.body);
}

/** @param {string} entity */
export function deadLetters(entity) {
  return `${entity}/$DeadLetterQueue`;
}

/**
 * @param {string} entity
 * @param {string[]} expected
 */
export async function assertHolds(entity, ...expected) {
  // The SDK keeps a peek's position per client and entity, so each look needs a new client.
  const onlooker = connect(connection);
  assert.deepEqual(bodies(await onlooker.createReceiver(entity).peekMessages(250)), expected);
  await onlooker.close();
}

/**
 * @template T
 * @param {AsyncIterable<T>} items
 */
export async function all(items) {
  const found = [];
  for await (const item of items) {
    found.push(item);
  }
  return found;
}
