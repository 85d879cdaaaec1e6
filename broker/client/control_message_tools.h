#pragma once

#include "client/message_tools.h"

namespace busbar::client {

class ControlTransport;

class ControlMessageTools : public MessageTools {
public:
    explicit ControlMessageTools(ControlTransport& transport) : m_transport(transport) {}

    void browse(const Address& source, const BrowseRequest& request, Reply<BrowsePage> reply) override;
    void search(const Address& source, const SearchRequest& request, Reply<SearchSlice> reply) override;
    void act(const Address& source, const ActionRequest& request, Reply<ActionReport> reply) override;
    void restore(const Address& target, const std::vector<ReceivedMessage>& messages, Reply<> reply) override;
    void deadLetterGroups(const Address& source, Reply<std::vector<DeadLetterGroup>> reply) override;

    void sessions(const Address& source, const std::optional<QString>& afterId, int count,
                  Reply<std::vector<SessionInfo>> reply) override;
    void session(const Address& source, const QString& id, Reply<SessionInfo> reply) override;
    void setSessionState(const Address& source, const QString& id, const std::optional<QByteArray>& state,
                         Reply<> reply) override;
    void releaseSession(const Address& source, const QString& id, Reply<> reply) override;

private:
    ControlTransport& m_transport;
};

} // namespace busbar::client
