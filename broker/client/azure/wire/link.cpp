#include "client/azure/wire/link.h"

#include "model/amqp_errors.h"

namespace busbar::client::azure {

using namespace amqp;

Link::Link(std::shared_ptr<Session> session, bool isReceiver, const Terms& terms)
    : m_session(std::move(session)), m_name("busbar-" + QUuid::createUuid().toString(QUuid::Id128)),
      m_handle(m_session->add(*this)), m_isReceiver(isReceiver)
{
    const auto orName = [this](const QString& address) { return address.isEmpty() ? m_name : address; };
    m_session->frame(descriptor::Attach, [&](Writer& writer) {
        writer.string(m_name).uint32(m_handle).boolean(isReceiver);
        // A locking receiver settles second, and so hears whether its lock still held.
        writer.uint8(terms.isPresettled ? 1 : 0).uint8(isReceiver && !terms.isPresettled ? 1 : 0);
        writer.described(descriptor::Source).list([&] {
            writer.string(orName(terms.source)).null(6).encoded(terms.sourceFilter);
        });
        writer.described(descriptor::Target).list([&] { writer.string(orName(terms.target)); });
        writer.null(2).uint32(0).null(3).encoded(terms.properties);
    });
}

Link::~Link()
{
    if (!m_failure) {
        detach();
    }
    m_session->remove(m_handle);
}

Task<> Link::attached(Duration extraTime)
{
    return expect([this] { return m_isAttached; }, extraTime);
}

void Link::onAttach(const Item& attach)
{
    const auto fields = attach.elements().take<14>();
    // Without the peer's own terminus it is a refusal, and a detach with the reason follows.
    if (!fields[m_isReceiver ? 5 : 6].isNull()) {
        m_isAttached = true;
        onTerms(fields);
    }
}

void Link::onDetach(const Item& error)
{
    detach();
    m_failure = error.isNull() ? Error(ErrorKind::Unreachable, "The namespace closed the link.") : readError(error);
}

void Link::onOutcome(quint32 firstId, quint32 lastId, const Item& state)
{
    for (auto next = m_outcomes.lower_bound(firstId); next != m_outcomes.end() && next->first <= lastId; ++next) {
        next->second = state.encoded().toByteArray();
    }
}

void Link::onTransfer(Reader, const Bytes&)
{
    failProtocol("a transfer came on a link that sends");
}

Task<bool> Link::waitFor(std::function<bool()> condition, Duration limit)
{
    return m_session->connection().waitFor(unlessFailed(std::move(condition)), limit);
}

Task<> Link::expect(std::function<bool()> condition, Duration extraTime)
{
    return m_session->connection().expect(unlessFailed(std::move(condition)), extraTime);
}

Task<QByteArray> Link::outcome(quint32 deliveryId)
{
    co_await expect([&] { return m_outcomes.at(deliveryId).has_value(); });
    const QByteArray encoded = *m_outcomes.extract(deliveryId).mapped();
    const Item state = Reader(encoded).next();
    if (state.descriptor() == descriptor::Rejected && !state.elements().next().isNull()) {
        throw readError(state.elements().next());
    }
    co_return encoded;
}

std::function<bool()> Link::unlessFailed(std::function<bool()> condition) const
{
    return [this, condition = std::move(condition)] {
        if (condition()) {
            return true;
        }
        if (const std::optional<Error> error = failure()) {
            throw Error(*error);
        }
        return false;
    };
}

void Link::detach()
{
    m_session->frame(descriptor::Detach, [this](Writer& writer) { writer.uint32(m_handle).boolean(true); });
}

} // namespace busbar::client::azure
