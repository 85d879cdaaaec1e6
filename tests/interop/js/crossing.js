// The second leg of run.py's "crossing": checks one of .NET's two typed messages, and sends it on for REST to read.
import assert from "node:assert/strict";
import { admin, client, closeClients, next } from "./scenario.js";

/**
 * JS has no such type, and shows the AMQP value with its descriptor.
 * @param {any} typed
 */
function described(typed) {
  return [typed.descriptor.value, Buffer.isBuffer(typed.value) ? typed.value.readBigInt64BE() : typed.value];
}

try {
  // Without this option the SDK turns dates into numbers, and bytes into plain objects.
  const message = await next(
    client.createReceiver("from-dotnet", { receiveMode: "receiveAndDelete", skipConvertingDate: true }),
  );
  const { body, messageId, correlationId, subject, contentType, to, replyTo, sessionId, replyToSessionId, timeToLive } =
    message;
  assert.deepEqual(
    [body, messageId, correlationId, subject, contentType, to, replyTo, sessionId, replyToSessionId, timeToLive],
    [
      Buffer.from([0, 1, 254, 255]),
      "id",
      "correlation",
      "subject",
      "application/octet-stream",
      "to",
      "reply",
      "session",
      "reply-session",
      7_200_000,
    ],
  );

  const { datetimeoffset, timespan, uri, ...plain } = message.applicationProperties ?? {};
  assert.deepEqual(plain, {
    string: 'Zoë "東京"',
    bool: true,
    byte: 200,
    sbyte: -100,
    int16: -30_000,
    uint16: 60_000,
    int32: -2_000_000_000,
    uint32: 4_000_000_000,
    int64: -5_000_000_000,
    uint64: 5_000_000_000,
    float: 1.5,
    double: 0.1,
    decimal: Buffer.from("8c3c00000000000000000000000004e2", "hex"),
    char: "é".codePointAt(0),
    guid: Buffer.from("00112233445566778899aabbccddeeff", "hex"),
    datetime: new Date("2024-02-29T12:30:15Z"),
    binary: Buffer.from([1, 2, 3]),
    null: null,
  });
  assert.deepEqual([datetimeoffset, timespan, uri].map(described), [
    ["com.microsoft:datetime-offset", 638_448_066_150_000_000n],
    ["com.microsoft:timespan", 900_000_000],
    ["com.microsoft:uri", "https://example.com/a?b=c"],
  ]);

  await admin.createQueue("from-js");
  await client.createSender("from-js").sendMessages(message);
} finally {
  await closeClients();
}
