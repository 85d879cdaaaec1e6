#include "http/pubsub/poll.h"

#include "blobs/store.h"
#include "engine/transaction.h"
#include "http/disturbance.h"
#include "http/work.h"

#include <cmath>

namespace busbar::http::pubsub {
namespace {

using Outcome = engine::Settlement::Outcome;

/// An answer takes no further message once it holds this much content.
constexpr qint64 fullAnswerBytes = 8 * 1024 * 1024;

/// In parts, so that there is never a second whole copy.
void appendBase64(QByteArray& text, const QByteArray& bytes)
{
    constexpr qsizetype part = 3 * 64 * 1024;
    for (qsizetype at = 0; at < bytes.size(); at += part) {
        text += bytes.mid(at, part).toBase64();
    }
}

QByteArray printArray(const std::vector<Received>& messages, const PollRequest& request, qint64 bytes)
{
    QByteArray text = "[";
    text.reserve(bytes / 3 * 4 + 1024 * std::ssize(messages));
    for (const Received& message : messages) {
        text += &message == messages.data() ? "" : ",";
        text += printJson(request.describe(message)).chopped(1) + ",\"" + request.contentMember + "\":\"";
        appendBase64(text, message.content);
        text += "\"}";
    }
    text += ']';
    return text;
}

/// Always takes messages under a lock, so that it can give them back until the moment it answers.
class Poll final : public QObject {
public:
    Poll(Channel channel, Exchange& exchange, PollRequest request)
        : QObject(&exchange), m_channel(std::move(channel)), m_exchange(exchange), m_request(std::move(request)),
          m_source(m_channel.subscription(m_request.subscription)),
          m_timeout(m_channel.engine.clock(), [this] { stopWaiting(); }, engine::Alarm::Kind::Timeout)
    {
        m_timeout.set(m_channel.engine.clock().now() + m_request.wait);
        listen();
    }

    ~Poll() override
    {
        for (const Received& message : m_messages) {
            settleIfLocked(message, {Outcome::Release});
        }
    }

    Q_DISABLE_COPY_MOVE(Poll)

private:
    void listen()
    {
        m_receiver = m_channel.engine.openReceiver(
            m_source, {.name = clientName(m_exchange.request(), m_channel.name)},
            {.delivered = [this](const engine::Delivery& delivery) { guarded([&] { add(delivery); }); },
             .closed = [this](const Error& error) { m_exchange.fail(error); },
             .drained = [this] { guarded([&] { restoreFrom(0); }); }});
        m_receiver->setCredit(static_cast<quint32>(m_request.batchSize));
        if (m_isLate) {
            m_receiver->drain();
        }
    }

    void stopWaiting()
    {
        m_isLate = true;
        if (m_receiver) {
            m_receiver->drain();
        }
    }

    void guarded(const std::function<void()>& step)
    {
        try {
            step();
        } catch (const Error& error) {
            m_receiver.reset();
            m_exchange.fail(error);
        }
    }

    void add(const engine::Delivery& delivery)
    {
        const Message message = decode(delivery.encoded);
        Received received{delivery.stamp, message.properties, message.body.content()};
        const bool isClaim = findProperty(message.properties, claimBlobProperty, Qt::CaseSensitive) != nullptr;
        const std::optional<BlobName> blob = isClaim ? claimedBlob(message) : std::nullopt;
        if (blob) {
            std::erase_if(received.context, [](const Property& property) {
                return property.name == claimContainerProperty || property.name == claimBlobProperty;
            });
            m_claims.emplace(delivery.stamp.sequenceNumber, *blob);
            m_bytes += m_channel.blobs.find(*blob).value_or(blobs::BlobInfo()).size;
        }
        m_bytes += delivery.encoded.size();
        m_messages.push_back(std::move(received));
        if (m_bytes >= fullAnswerBytes) {
            restoreFrom(0);
        } else {
            m_receiver->drain();
        }
    }

    /// Fetches the claimed contents one by one, and then answers.
    void restoreFrom(std::size_t index)
    {
        m_receiver.reset();
        while (index < m_messages.size() && !m_claims.contains(m_messages[index].stamp.sequenceNumber)) {
            ++index;
        }
        if (index < m_messages.size()) {
            m_channel.blobs.get(
                m_claims.extract(m_messages[index].stamp.sequenceNumber).mapped(),
                {this, [this, index](const Result<blobs::Blob>& blob) { guarded([&] { restore(index, blob); }); }});
        } else if (!m_messages.empty()) {
            compute<QByteArray>(
                m_exchange, m_bytes,
                [messages = m_messages, request = m_request, bytes = m_bytes] {
                    return printArray(messages, request, bytes);
                },
                [this](const QByteArray& array) { answer(array); });
        } else if (std::exchange(m_bytes, 0) > 0 || !m_isLate) { // Every one was dead-lettered.
            listen();
        } else {
            m_exchange.respond(m_request.answer({}, {}));
        }
    }

    void restore(std::size_t index, const Result<blobs::Blob>& blob)
    {
        if (blob.ok() || blob.error().kind() != ErrorKind::EntityNotFound) {
            m_messages[index].content = blob.value().content;
            restoreFrom(index + 1);
            return;
        }
        settleIfLocked(m_messages[index], {Outcome::DeadLetter,
                                           {{deadLetterReasonProperty.toString(), QString("ClaimCheckNotFound")},
                                            {deadLetterDescriptionProperty.toString(), blob.error().message()}}});
        m_messages.erase(m_messages.begin() + static_cast<std::ptrdiff_t>(index));
        restoreFrom(index);
    }

    void answer(const QByteArray& array)
    {
        engine::Transaction allOrNone(m_channel.engine.clock());
        std::vector<qint64> sequenceNumbers;
        for (const Received& message : m_messages) {
            if (m_request.outcome) {
                m_channel.engine.settle(m_source, message.stamp.lock->token, {*m_request.outcome}, &allOrNone);
            }
            sequenceNumbers.push_back(message.stamp.sequenceNumber);
        }
        allOrNone.commit();
        m_messages.clear();
        m_exchange.respond(m_request.answer(array, sequenceNumbers));
    }

    void settleIfLocked(const Received& message, const engine::Settlement& settlement)
    {
        try {
            m_channel.engine.settle(m_source, message.stamp.lock->token, settlement);
        } catch (const Error&) { // NOLINT(bugprone-empty-catch): it is back in its subscription, or that is gone.
        }
    }

    Channel m_channel;
    Exchange& m_exchange;
    PollRequest m_request;
    Address m_source;
    engine::Alarm m_timeout;
    bool m_isLate = m_request.wait == Duration();
    std::unique_ptr<engine::Receiver> m_receiver;
    std::vector<Received> m_messages; ///< Locked, and not yet answered.
    std::map<qint64, BlobName> m_claims;
    qint64 m_bytes = 0;
};

} // namespace

void poll(const Channel& channel, Exchange& exchange, PollRequest request)
{
    const Address source = channel.subscription(request.subscription);
    receiveAfterFaults(channel.engine, exchange, source,
                       [channel, &exchange, request = std::move(request)] { new Poll(channel, exchange, request); });
}

Json contextJson(const Properties& context)
{
    Json json = Json::object();
    for (const Property& property : context) {
        const auto plain = [&]<typename T>(const T& value) -> Json {
            if constexpr (std::is_same_v<T, Null>) {
                return nullptr;
            } else if constexpr (std::is_floating_point_v<T>) {
                return std::isfinite(value) ? Json(value) : toJson(toText(property.value));
            } else if constexpr (std::is_integral_v<T> && !std::is_same_v<T, char32_t>) {
                return value;
            } else {
                return toJson(toText(property.value));
            }
        };
        json[property.name.toStdString()] = std::visit(plain, property.value);
    }
    return json;
}

} // namespace busbar::http::pubsub
