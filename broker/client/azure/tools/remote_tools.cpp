#include "client/azure/tools/remote_tools.h"

#include "client/azure/capabilities.h"
#include "client/azure/tools/sweep.h"
#include "model/action_terms.h"

namespace busbar::client::azure {
namespace {

Task<BrowsePage> browsePage(Messaging& messaging, const Address& source, const BrowseRequest& request)
{
    BrowsePage page;
    if (request.position != 0 && !request.fromSequenceNumber) {
        throw Error(ErrorKind::NotImplemented, whyNotRemotely(Capability::BrowseByPosition));
    }
    if (request.count > 0) {
        const qint64 from = request.fromSequenceNumber.value_or(0);
        std::vector<ReceivedMessage> messages = co_await messaging.peek(source, from, request.count);
        for (ReceivedMessage& received : messages) {
            page.messages.push_back(browsedMessage(std::move(received), request.bodyLimit));
        }
    }
    co_return page;
}

Task<SearchSlice> searchSlice(Messaging& messaging, const Address& source, const SearchRequest& request)
{
    Walk walk(messaging, source, request.selection, request.rest);
    std::vector<ReceivedMessage> page = co_await walk.nextPage();
    SearchSlice found;
    found.progress.rest = walk.rest();
    for (ReceivedMessage& received : page) {
        if (request.count > 0 && found.matches == request.count) {
            found.progress.rest = {received.stamp.sequenceNumber,
                                   walk.rest() ? walk.rest()->last : page.back().stamp.sequenceNumber};
            break;
        }
        ++found.progress.examined;
        if (rules::tally(found, [&] { return walk.selects(received); }) && request.count > 0) {
            found.messages.push_back(browsedMessage(std::move(received), request.bodyLimit));
        }
    }
    co_return found;
}

Task<std::vector<DeadLetterGroup>> groupDeadLetters(Messaging& messaging, Address source)
{
    Walk walk(messaging, source, MessageSelection(), std::nullopt);
    std::map<QString, DeadLetterGroup> byReason;
    while (walk.rest()) {
        const std::vector<ReceivedMessage> page = co_await walk.nextPage();
        for (const ReceivedMessage& received : page) {
            const QString reason = propertyText(received.message, deadLetterReasonProperty);
            if (DeadLetterGroup& group = byReason[reason]; group.count++ == 0) {
                group = {reason, propertyText(received.message, deadLetterDescriptionProperty), 1};
            }
        }
    }
    std::vector<DeadLetterGroup> groups;
    std::ranges::transform(byReason, std::back_inserter(groups), [](const auto& entry) { return entry.second; });
    std::ranges::stable_sort(groups, std::greater(), &DeadLetterGroup::count);
    groups.resize(std::min<std::size_t>(groups.size(), 1000));
    co_return groups;
}

Task<ActionReport> runAction(const Action::Services& services, const Address& source, const ActionRequest& request,
                             std::optional<QPointer<Job>> job)
{
    Action action(services, source, request, job);
    co_return co_await action.run();
}

} // namespace

void RemoteTools::browse(const Address& source, const BrowseRequest& request, Reply<BrowsePage> reply)
{
    m_tasks.run(reply, [=, this] { return browsePage(m_services.messaging, source, request); });
}

void RemoteTools::search(const Address& source, const SearchRequest& request, Reply<SearchSlice> reply)
{
    m_tasks.run(reply, [=, this] { return searchSlice(m_services.messaging, source, request); });
}

void RemoteTools::deadLetterGroups(const Address& source, Reply<std::vector<DeadLetterGroup>> reply)
{
    const Address deadLetters = source.subQueue == SubQueue::Main ? source.deadLetters() : source;
    m_tasks.run(reply, [=, this] { return groupDeadLetters(m_services.messaging, deadLetters); });
}

void RemoteTools::act(const Address& source, const ActionRequest& request, Reply<ActionReport> reply)
{
    m_tasks.run(reply, [=, this] { return runAction(m_services, source, request, std::nullopt); });
}

void RemoteTools::actOnAll(const Address& source, const ActionRequest& request, Job& job, Reply<ActionReport> reply)
{
    m_tasks.run<ActionReport>(
        {&job, reply}, [=, this, job = QPointer<Job>(&job)] { return runAction(m_services, source, request, job); });
}

QString RemoteTools::lockWarning(const Address&, const ActionRequest& request) const
{
    MessageSelection narrowing = request.selection;
    const std::vector<ShownState> states = std::exchange(narrowing.states, {});
    const bool takesActive = states.empty() || std::ranges::count(states, ShownState::Active) > 0;
    const ActionKind kind = request.action.kind;
    if (narrowing == MessageSelection() || !takesActive || kind == ActionKind::Copy ||
        kind == ActionKind::CancelSchedule) {
        return {};
    }
    return QString(
               "A remote namespace hands out messages oldest first, so up to %1 others ahead of these will be locked "
               "and hidden from receivers until this is done. They are then released without counting a delivery.")
        .arg(Sweep::mostHeld);
}

void RemoteTools::restore(const Address&, const std::vector<ReceivedMessage>&, Reply<> reply)
{
    refuse(m_tasks, Capability::Restore, reply);
}

void RemoteTools::sessions(const Address&, const std::optional<QString>&, int, Reply<std::vector<SessionInfo>> reply)
{
    refuse(m_tasks, Capability::Sessions, reply);
}

void RemoteTools::session(const Address&, const QString&, Reply<SessionInfo> reply)
{
    refuse(m_tasks, Capability::Sessions, reply);
}

void RemoteTools::setSessionState(const Address&, const QString&, const std::optional<QByteArray>&, Reply<> reply)
{
    refuse(m_tasks, Capability::Sessions, reply);
}

void RemoteTools::releaseSession(const Address&, const QString&, Reply<> reply)
{
    refuse(m_tasks, Capability::Sessions, reply);
}

} // namespace busbar::client::azure
