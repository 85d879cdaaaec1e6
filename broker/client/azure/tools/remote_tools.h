#pragma once

#include "client/azure/tools/action.h"
#include "client/message_tools.h"

namespace busbar::client::azure {

/// Finding messages by peeking at them, and acting on them as their receiver.
class RemoteTools : public MessageTools {
public:
    RemoteTools(const Action::Services& services, Tasks& tasks) : m_services(services), m_tasks(tasks) {}

    void browse(const Address& source, const BrowseRequest& request, Reply<BrowsePage> reply) override;
    void search(const Address& source, const SearchRequest& request, Reply<SearchSlice> reply) override;
    void deadLetterGroups(const Address& source, Reply<std::vector<DeadLetterGroup>> reply) override;

    /// Unless it is a dry run, its one slice is the whole job: locks cannot be kept from one call to the next.
    void act(const Address& source, const ActionRequest& request, Reply<ActionReport> reply) override;
    void actOnAll(const Address& source, const ActionRequest& request, Job& job, Reply<ActionReport> reply) override;
    QString lockWarning(const Address& source, const ActionRequest& request) const override;

    void restore(const Address& target, const std::vector<ReceivedMessage>& messages, Reply<> reply) override;
    void sessions(const Address& source, const std::optional<QString>& afterId, int count,
                  Reply<std::vector<SessionInfo>> reply) override;
    void session(const Address& source, const QString& id, Reply<SessionInfo> reply) override;
    void setSessionState(const Address& source, const QString& id, const std::optional<QByteArray>& state,
                         Reply<> reply) override;
    void releaseSession(const Address& source, const QString& id, Reply<> reply) override;

private:
    Action::Services m_services;
    Tasks& m_tasks;
};

} // namespace busbar::client::azure
