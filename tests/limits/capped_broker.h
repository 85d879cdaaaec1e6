#pragma once

#include "amqp/wire.h"
#include "support/capped.h"
#include "support/http_client.h"

namespace busbar::test {

/// A real `busbar serve` under caps, with a client of its own that shows whether others are still served.
class CappedBroker {
public:
    struct Terms {
        QString folder; ///< Empty for `--memory`.
        Caps caps{.memoryMiB = 768, .cpuSeconds = 20};
        int openFiles = 0; ///< 0 for as many as the test may open. Only Linux enforces it.
    };

    CappedBroker() : CappedBroker(Terms{}) {}
    explicit CappedBroker(const Terms& terms);

    quint16 port() const { return m_port; }

    /// Holds the secret key.
    HttpClient& bystander() { return *m_bystander; }
    QByteArray key() const { return "the-key-of-a-capped-broker"; }

    /// With the control API's JSON, in single quotes. Throws Error.
    void create(QByteArray entity);

    /// Sends and receives so many messages, one after another. Throws Error if it is not served.
    void serveBystander(int rounds = 1);

    /// Writes the bytes again and again, reading nothing, until the broker takes no more or has taken `most`.
    /// The bystander is served all along. Returns how many it wrote.
    qint64 flood(Wire& wire, const QByteArray& bytes, qint64 most);

    /// How far its resident memory has risen above what it was at the last call, at most, in MiB. It is 0 where that
    /// cannot be measured: under a sanitizer, and on other systems than Linux.
    double takeGrowth();

private:
    Program m_program;
    quint16 m_port = 0;
    std::optional<HttpClient> m_bystander;
    qint64 m_residentKiB = 0;
};

/// Skips frames up to the next detach or close, and returns its error as `condition: description`.
QByteArray nextError(Wire& wire);

} // namespace busbar::test
