// One process runs them all in turn, because they share the broker's clock.
import { after } from "node:test";
import { closeClients } from "./scenario.js";
import "./access_test.js";
import "./administration_test.js";
import "./messaging_test.js";
import "./restart_test.js";
import "./routing_test.js";
import "./sessions_test.js";
import "./test_controls_test.js";

after(closeClients);
