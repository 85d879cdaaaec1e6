import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { ServiceBusAdministrationClient } from "@azure/service-bus";
import { bodies, connect, next, noRetries, receive } from "./scenario.js";

/**
 * Runs a broker of its own for as long as `use` takes, then ends it as kill -9 does.
 * @param {string} data
 * @param {(connection: string) => Promise<void>} use
 */
async function serveThenKill(data, use) {
  const broker = spawn(String(process.env.BUSBAR_PROGRAM), ["serve", "--port", "0", "--data", data]);
  const ended = once(broker, "exit");
  try {
    const [ready] = await once(createInterface(broker.stdout), "line");
    await use(ready.replace("Ready: ", ""));
  } finally {
    broker.kill("SIGKILL");
    await ended;
  }
}

test("everything acknowledged survives a crash", async (context) => {
  const data = await mkdtemp(join(tmpdir(), "busbar-"));
  context.after(() => rm(data, { recursive: true }));

  await serveThenKill(data, async (connection) => {
    await new ServiceBusAdministrationClient(connection, noRetries).createQueue("q", { requiresSession: true });
    const client = connect(connection);
    await client
      .createSender("q")
      .sendMessages(["completed", "kept", "kept too"].map((body) => ({ body, sessionId: "a" })));
    const session = await client.acceptNextSession("q");
    await session.completeMessage(await next(session));
    await session.setSessionState("step 2");
    await client.close();
  });
  await serveThenKill(data, async (connection) => {
    const client = connect(connection);
    const session = await client.acceptNextSession("q");
    assert.deepEqual(
      [await session.getSessionState(), ...bodies(await receive(session, 2))],
      ["step 2", "kept", "kept too"],
    );
    await client.close();
  });
});
