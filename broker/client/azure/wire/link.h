#pragma once

#include "client/azure/wire/session.h"

namespace busbar::client::azure {

/// What a sender and a receiver have in common: attaching, ending, and hearing outcomes.
class Link {
public:
    struct Terms {
        QString source;
        QString target;
        bool isPresettled = false; ///< A receiver's messages are deleted as they are sent.
        QByteArray sourceFilter;   ///< An encoded map, as are the properties.
        QByteArray properties;
    };

    virtual ~Link();
    Q_DISABLE_COPY_MOVE(Link)

    /// Throws the refusal. `extraTime` is how long the peer may hold its answer back.
    Task<> attached(Duration extraTime = {});

    std::optional<Error> failure() const { return m_failure ? m_failure : m_session->failure(); }
    const QString& name() const { return m_name; }
    bool isReceiver() const { return m_isReceiver; }

    // From the session.
    void onAttach(const amqp::Item& attach);
    void onDetach(const amqp::Item& error);
    void onOutcome(quint32 firstId, quint32 lastId, const amqp::Item& state);
    virtual void onFlow(quint32 deliveryCount, quint32 credit) = 0;
    virtual void onTransfer(amqp::Reader fields, const Bytes& payload);

protected:
    Link(std::shared_ptr<Session> session, bool isReceiver, const Terms& terms);

    Session& session() const { return *m_session; }
    quint32 handle() const { return m_handle; }
    virtual void onTerms(const std::array<amqp::Item, 14>& attach) = 0;

    /// As the connection's, but they also throw the link's failure.
    Task<bool> waitFor(std::function<bool()> condition, Duration limit);
    Task<> expect(std::function<bool()> condition, Duration extraTime = {});

    void listenForOutcome(quint32 deliveryId) { m_outcomes.try_emplace(deliveryId); }
    Task<QByteArray> outcome(quint32 deliveryId); ///< The encoded state. Throws the error that it carries.

private:
    std::function<bool()> unlessFailed(std::function<bool()> condition) const;
    void detach();

    std::shared_ptr<Session> m_session;
    QString m_name;
    quint32 m_handle;
    bool m_isReceiver;
    bool m_isAttached = false;
    std::optional<Error> m_failure;
    std::map<quint32, std::optional<QByteArray>> m_outcomes;
};

} // namespace busbar::client::azure
