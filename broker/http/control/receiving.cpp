#include "http/control/receiving.h"

#include "http/control/json_exchange.h"

#include <QSet>
#include <QTimer>

namespace busbar::http::control {
namespace {

/// A batch takes no further message once it holds this much.
constexpr qsizetype fullBatchBytes = 8 * 1024 * 1024;

using Session = engine::ReceiverOptions::Session;

} // namespace

/// One request's messages. It belongs to the exchange, and then to Receiving if it has a session to hold.
class Receiving::Batch : public QObject {
public:
    Batch(Receiving& owner, Exchange& exchange, const Address& source, const ReceiveRequest& request)
        : QObject(&exchange), m_owner(owner), m_exchange(&exchange), m_request(request)
    {
        m_patience.setSingleShot(true);
        connect(&m_patience, &QTimer::timeout, this, &Batch::stopWaiting);
        m_receiver =
            owner.m_engine.openReceiver(source, request.options,
                                        {.delivered = [this](const engine::Delivery& delivery) { add(delivery); },
                                         .closed = [this](const Error& error) { close(error); },
                                         .drained = [this] { answer(); },
                                         .sessionAccepted = [this](const QString&, Time) { start(); }});
        if (request.options.session == Session::None) {
            start();
        }
    }

    void noteSettled(const QUuid& lockToken)
    {
        m_unsettled.remove(lockToken);
        if (m_unsettled.isEmpty()) {
            finish();
        }
    }

private:
    void start()
    {
        m_receiver->setCredit(m_request.count);
        m_patience.start(m_request.wait);
    }

    void stopWaiting()
    {
        m_patience.stop();
        m_receiver->drain();
    }

    void add(const engine::Delivery& delivery)
    {
        m_deliveries.push_back(delivery);
        m_bytes += delivery.encoded.size();
        if (m_bytes >= fullBatchBytes) {
            answer();
        } else if (m_patience.isActive()) {
            stopWaiting();
        }
    }

    void answer()
    {
        if (!m_exchange) {
            return;
        }
        const std::vector<engine::Delivery> deliveries = std::exchange(m_deliveries, {});
        respondWithMessages(*std::exchange(m_exchange, nullptr), deliveries);
        if (m_request.options.session == Session::None || deliveries.empty()) {
            finish();
            return;
        }
        m_patience.stop();
        m_receiver->setCredit(0);
        setParent(&m_owner);
        for (const engine::Delivery& delivery : deliveries) {
            m_unsettled.insert(delivery.stamp.lock->token);
            m_owner.m_sessionBatches.insert(delivery.stamp.lock->token, this);
        }
    }

    void close(const Error& error)
    {
        if (m_exchange && error.kind() == ErrorKind::Timeout) { // No session came free.
            respondWithMessages(*m_exchange, {});
        } else if (m_exchange) {
            m_exchange->fail(error);
        }
        finish();
    }

    void finish()
    {
        for (const QUuid& token : std::as_const(m_unsettled)) {
            m_owner.m_sessionBatches.remove(token);
        }
        m_patience.stop();
        m_receiver.reset();
        deleteLater();
    }

    Receiving& m_owner;
    Exchange* m_exchange; ///< Null once it is answered.
    ReceiveRequest m_request;
    std::unique_ptr<engine::Receiver> m_receiver;
    QTimer m_patience;
    std::vector<engine::Delivery> m_deliveries;
    qsizetype m_bytes = 0;
    QSet<QUuid> m_unsettled;
};

void Receiving::receive(Exchange& exchange, const Address& source, const ReceiveRequest& request)
{
    new Batch(*this, exchange, source, request);
}

void Receiving::settle(const Address& source, const std::vector<QUuid>& lockTokens, engine::Settlement::Outcome outcome)
{
    std::optional<Error> firstError;
    for (const QUuid& token : lockTokens) {
        try {
            m_engine.settle(source, token, {outcome});
            if (Batch* batch = m_sessionBatches.take(token)) {
                batch->noteSettled(token);
            }
        } catch (const Error& error) {
            firstError = firstError.value_or(error);
        }
    }
    if (firstError) {
        throw Error(*firstError);
    }
}

void respondWithMessages(Exchange& exchange, const std::vector<engine::Delivery>& deliveries)
{
    respondWith(exchange, [deliveries] {
        Json messages = Json::array();
        for (const engine::Delivery& delivery : deliveries) {
            messages.push_back(toJson(delivery.decoded()));
        }
        return Json{{"messages", std::move(messages)}};
    });
}

} // namespace busbar::http::control
