import assert from "node:assert/strict";
import { test } from "node:test";
import { advance, all, bodies, client, newQueue, next, receive, send, take } from "./scenario.js";

const manualRenewal = { maxAutoLockRenewalDurationInMs: 0 };

test("a session has one receiver, and keeps its order and state", async () => {
  const queue = await newQueue({ requiresSession: true });
  await send(queue, { body: "a1", sessionId: "a" }, { body: "b1", sessionId: "b" }, { body: "a2", sessionId: "a" });
  const first = await client.acceptSession(queue, "a");
  await assert.rejects(client.acceptSession(queue, "a"), { code: "SessionCannotBeLocked" });
  assert.equal((await client.acceptNextSession(queue)).sessionId, "b");
  assert.deepEqual(bodies(await first.peekMessages(10)), ["a1", "a2"]);
  assert.equal(await first.getSessionState(), null);
  await first.setSessionState({ step: 2 });
  await first.close();

  const second = await client.acceptNextSession(queue);
  assert.deepEqual(await second.getSessionState(), { step: 2 });
  assert.deepEqual(bodies(await receive(second, 2)), ["a1", "a2"]);
  assert.deepEqual(await all(client.listMessageSessions(queue)), ["a", "b"]);
});

test("accepting the next session waits, and times out", async () => {
  const queue = await newQueue({ requiresSession: true });
  const waiting = client.acceptNextSession(queue, manualRenewal);
  assert.deepEqual(await all(client.listMessageSessions(queue)), []);
  await send(queue, { body: "one", sessionId: "late" });
  const session = await waiting;
  await session.completeMessage(await next(session));

  let ended = false;
  const refused = assert
    .rejects(client.acceptNextSession(queue), { code: "ServiceTimeout" })
    .finally(() => (ended = true));
  while (!ended) {
    await advance("1 min");
  }
  await refused;
});

test("a session's lock is renewed or lost", async () => {
  const queue = await newQueue({ requiresSession: true, lockDuration: "PT5M" });
  const session = await client.acceptSession(queue, "a", manualRenewal);
  assert.ok(Math.abs(session.sessionLockedUntilUtc.getTime() - Date.now() - 300_000) < 60_000);
  await advance("3 min");
  await session.renewSessionLock();
  await advance("3 min");
  await session.setSessionState("still held");
  await advance("3 min");
  await assert.rejects(session.renewSessionLock(), { code: "SessionLockLost" });
});

test("session and plain clients do not mix", async () => {
  const queue = await newQueue({ requiresSession: true });
  await assert.rejects(send(queue, "one"), { code: "GeneralError", message: /SessionId was not set/ });
  await assert.rejects(take(queue), { code: "GeneralError", message: /requires sessions/ });
});
