"""The last leg of run.py's "crossing": reads the typed message over REST, as .NET sent it and as JS passed it on."""

import base64
import hmac
import json
import time
import unittest
import urllib.parse
import urllib.request

from broker import HOST, KEY, PATIENCE, POLICY

FIELDS = {"MessageId": "id", "CorrelationId": "correlation", "Label": "subject", "To": "to", "ReplyTo": "reply",
          "SessionId": "session", "ReplyToSessionId": "reply-session", "TimeToLive": 7200}

# None stands for a type that no header can hold.
PROPERTIES = {
    "string": 'Zoë "東京"', "bool": True, "byte": 200, "sbyte": -100, "int16": -30_000, "uint16": 60_000,
    "int32": -2_000_000_000, "uint32": 4_000_000_000, "int64": -5_000_000_000, "uint64": 5_000_000_000,
    "float": 1.5, "double": 0.1, "decimal": -12.5, "char": "é", "guid": "00112233-4455-6677-8899-aabbccddeeff",
    "datetime": "Thu, 29 Feb 2024 12:30:15 GMT", "timespan": 90,
    "datetimeoffset": None, "uri": None, "binary": None, "null": None,
}


def token():
    resource, expiry = urllib.parse.quote(f"http://{HOST}", safe=""), int(time.time()) + 3600
    signature = base64.b64encode(hmac.digest(KEY.encode(), f"{resource}\n{expiry}".encode(), "sha256"))
    return f"SharedAccessSignature sr={resource}&sig={urllib.parse.quote(signature)}&se={expiry}&skn={POLICY}"


class CrossingTest(unittest.TestCase):
    def assert_receives(self, queue, properties):
        request = urllib.request.Request(f"http://{HOST}/{queue}/messages/head?timeout=0", method="DELETE",
                                         headers={"Authorization": token()})
        with urllib.request.urlopen(request, timeout=PATIENCE) as response:
            self.assertEqual(response.read(), bytes([0, 1, 254, 255]))
        headers = response.headers
        self.assertEqual(headers["Content-Type"], "application/octet-stream")
        self.assertEqual({name: json.loads(headers["BrokerProperties"])[name] for name in FIELDS}, FIELDS)
        self.assertEqual({name: json.loads(headers.get(name, "null")) for name in properties}, properties)

    def test_straight_from_dotnet(self):
        self.assert_receives("from-dotnet", PROPERTIES)

    def test_by_way_of_js(self):
        # JS holds a decimal or a GUID as bytes, and a character as a number.
        self.assert_receives("from-js", PROPERTIES | {"decimal": None, "guid": None, "char": ord("é")})
