import assert from "node:assert/strict";
import { createHmac, randomBytes } from "node:crypto";
import { test } from "node:test";
import { ServiceBusAdministrationClient, ServiceBusClient } from "@azure/service-bus";
import { WebSocket } from "ws";
import { connect, host, newQueue, next, noRetries, tlsConnection, withKey } from "./scenario.js";

/** @param {ServiceBusClient} client */
async function assertCarries(client) {
  const queue = await newQueue();
  const body = "x".repeat(200_000);
  await client.createSender(queue).sendMessages({ body });
  const receiver = client.createReceiver(queue);
  const message = await next(receiver);
  await receiver.completeMessage(message);
  assert.equal(message.body, body);
}

test("a wrong key is unauthorized", async () => {
  const wrong = withKey("RootManageSharedAccessKey", "wrong");
  await assert.rejects(assertCarries(connect(wrong)), { code: "UnauthorizedAccess" });
  await assert.rejects(new ServiceBusAdministrationClient(wrong, noRetries).getQueue("any"), {
    code: "UnauthorizedRequestError",
  });
});

test("an entity's policy gives its rights on that entity only", async () => {
  const [primaryKey, secondaryKey] = [randomBytes(32).toString("base64"), randomBytes(32).toString("base64")];
  const queue = await newQueue({
    authorizationRules: [
      { claimType: "SharedAccessKey", keyName: "send", accessRights: ["Send"], primaryKey, secondaryKey },
    ],
  });
  const client = connect(withKey("send", primaryKey));
  await client.createSender(queue).sendMessages({ body: "one" });
  await assert.rejects(next(client.createReceiver(queue)), { code: "UnauthorizedAccess" });
  await assert.rejects(assertCarries(client), { code: "UnauthorizedAccess" });
});

test("a ready-made signature connects, which the SDK does without SASL", async () => {
  const [resource, expiry] = [encodeURIComponent(`sb://${host}`), Math.round(Date.now() / 1000) + 3600];
  const signature = encodeURIComponent(
    createHmac("sha256", "SAS_KEY_VALUE").update(`${resource}\n${expiry}`).digest("base64"),
  );
  const token = `SharedAccessSignature sr=${resource}&sig=${signature}&se=${expiry}&skn=RootManageSharedAccessKey`;
  await assertCarries(connect(`Endpoint=sb://${host};SharedAccessSignature=${token};UseDevelopmentEmulator=true`));
});

test("TLS carries messages and administration", async () => {
  await assertCarries(connect(tlsConnection));
  await new ServiceBusAdministrationClient(tlsConnection, noRetries).createQueue("over-tls");
});

test("WebSockets carry messages", async () => {
  await assertCarries(connect(tlsConnection, { webSocketOptions: { webSocket: /** @type {any} */ (WebSocket) } }));
});

test("an Entra token connects", async () => {
  const expiresOnTimestamp = Date.now() + 3_600_000;
  const parts = [{ alg: "RS256" }, { exp: Math.round(expiresOnTimestamp / 1000) }, "signature"];
  const token = parts.map((part) => Buffer.from(JSON.stringify(part)).toString("base64url")).join(".");
  const credential = { getToken: async () => ({ token, expiresOnTimestamp }) };
  const client = new ServiceBusClient(host, credential, noRetries);
  await assertCarries(client).finally(() => client.close());
  await new ServiceBusAdministrationClient(host, credential, noRetries).createQueue("with-token");
});
