#include "engine/message_tools.h"

#include "engine/catalog.h"
#include "engine/intake.h"
#include "engine/relocation.h"
#include "engine/slice.h"
#include "model/trace.h"

namespace busbar::engine {
namespace {

constexpr qint64 maxRows = 1000;

SearchSlice searchAmong(const Slice& slice, const std::vector<Delivery>& deliveries,
                        const rules::ContentMatcher& matcher, const SearchRequest& request, NumberRange bounds)
{
    SearchSlice found{.progress = slice.progress};
    for (std::size_t index = 0; index < deliveries.size(); ++index) {
        if (request.count > 0 && found.matches == std::min(request.count, maxRows)) {
            const auto left = static_cast<qint64>(deliveries.size() - index);
            found.progress = {slice.progress.examined - left, slice.progress.remaining + left,
                              NumberRange{slice.picked[index].sequenceNumber(), bounds.last}};
            break;
        }
        ReceivedMessage received = deliveries[index].decoded();
        if (rules::tally(found, [&] { return matcher.matches(received); }) && request.count > 0) {
            found.messages.push_back(browsed(slice.picked[index], std::move(received), request.bodyLimit));
        }
    }
    return found;
}

struct Grouping {
    Address source;
    QHash<QString, DeadLetterGroup> groups;
    std::optional<NumberRange> rest;
};

void groupNextSlice(MessageTools* tools, const Catalog& catalog, Grouping grouping,
                    const Reply<std::vector<DeadLetterGroup>>& reply)
{
    const Entity* found = catalog.find(grouping.source);
    const Slice slice = found ? nextSlice(catalog.queue(grouping.source), {}, grouping.rest, false) : Slice();
    for (const Picked& picked : slice.picked) {
        const QString reason = deadLetterText(picked.stamped.entry, deadLetterReasonProperty);
        if (DeadLetterGroup& group = grouping.groups[reason]; group.count++ == 0) {
            group = {reason, deadLetterText(picked.stamped.entry, deadLetterDescriptionProperty), 1};
        }
    }
    grouping.rest = slice.progress.rest;
    QTimer::singleShot(0, tools, [tools, &catalog, grouping = std::move(grouping), reply]() mutable {
        if (grouping.rest) {
            groupNextSlice(tools, catalog, std::move(grouping), reply);
            return;
        }
        std::vector<DeadLetterGroup> groups(grouping.groups.cbegin(), grouping.groups.cend());
        std::ranges::sort(groups, {},
                          [](const DeadLetterGroup& group) { return std::pair(-group.count, group.reason); });
        groups.resize(std::min<std::size_t>(groups.size(), maxRows));
        reply(groups);
    });
}

SessionInfo infoOf(const Session& session, const Clock& clock)
{
    SessionInfo info{session.id, session.messages.size()};
    if (session.holder) {
        info.holder = session.holderName();
        info.lockedUntil = clock.toWall(session.lockedUntil);
    }
    if (session.state) {
        info.stateUpdatedAt = clock.toWall(session.state->updatedAt);
        info.stateSize = session.state->bytes.size();
    }
    return info;
}

} // namespace

void MessageTools::browse(const Address& source, const BrowseRequest& request, Reply<BrowsePage> reply)
{
    const qint64 maxBytes = request.bodyLimit ? 32 << 20 : 4 << 20;
    if (request.position < 0 || request.count < 0) {
        throw Error(ErrorKind::InvalidArgument, "position and count cannot be negative.");
    }
    const Queue& queue = m_catalog.queue(source);
    const Entries& entries = queue.entries();
    const qint64 position = request.fromSequenceNumber ? entries.countBefore(*request.fromSequenceNumber)
                                                       : std::min(request.position, entries.size());
    std::vector<qint64> numbers;
    qint64 bytes = 0;
    for (auto next = entries.atPosition(position);
         next != entries.end() && std::ssize(numbers) < std::min(request.count, maxRows) && bytes < maxBytes; ++next) {
        numbers.push_back(next->first);
        bytes += sizeOf(next->second);
    }
    const std::vector<Picked> picked = pick(queue, numbers);
    const auto toPage = [picked, position, request, counts = queue.stateCounts()](const auto& deliveries) {
        BrowsePage page{counts, position};
        for (std::size_t index = 0; index < picked.size(); ++index) {
            page.messages.push_back(browsed(picked[index], deliveries[index].decoded(), request.bodyLimit));
        }
        return page;
    };
    digest<BrowsePage>(m_catalog.context().storage, this, picked, toPage, std::move(reply));
}

void MessageTools::search(const Address& source, const SearchRequest& request, Reply<SearchSlice> reply)
{
    const Queue& queue = m_catalog.queue(source);
    const rules::ContentMatcher matcher = matcherFor(queue, request.selection);
    const bool reads = request.count > 0 || !matcher.matchesAll();
    const Slice slice = nextSlice(queue, request.selection, request.rest, reads);
    if (!reads) {
        QTimer::singleShot(0, this, [reply, found = SearchSlice{{}, std::ssize(slice.picked), 0, {}, slice.progress}] {
            reply(found);
        });
        return;
    }
    const NumberRange bounds = request.rest.value_or(NumberRange{0, queue.entity().lastSequenceNumber()});
    digest<SearchSlice>(
        m_catalog.context().storage, this, slice.picked,
        [=](const auto& deliveries) { return searchAmong(slice, deliveries, matcher, request, bounds); },
        std::move(reply));
}

std::vector<qint64> MessageTools::restore(const Address& target, const std::vector<ReceivedMessage>& messages)
{
    Queue& queue = m_catalog.useQueue(target);
    Entity& entity = queue.entity();
    if (entity.topic()) {
        throw Error(ErrorKind::NotAllowed,
                    QString("'%1' is a topic, which keeps no messages. Send them to it, or choose a subscription.")
                        .arg(entity.path()));
    }
    std::vector<Incoming> incoming;
    qint64 bytes = 0;
    for (const ReceivedMessage& received : messages) {
        Incoming& message = incoming.emplace_back(Incoming::fromSender(encode(received.message), entity.context()));
        message.cameBy = TraceKind::Imported;
        message.deadLetterSource = received.stamp.deadLetterSource;
        bytes += message.message().size();
        if (target.subQueue == SubQueue::Main) {
            checkRelocation(entity, message, true);
        }
    }
    checkRoom(entity, bytes);

    std::vector<qint64> numbers;
    for (std::size_t index = 0; index < messages.size(); ++index) {
        const auto& [message, stamp] = messages[index];
        Entry entry = incoming[index].entryFor(entity);
        numbers.push_back(entity.nextSequenceNumber());
        entry.enqueuedSequenceNumber = numbers.back();
        entry.deliveryCount = std::max(stamp.deliveryCount, 0);
        const bool isDue = stamp.state == MessageState::Scheduled && target.subQueue != SubQueue::Main;
        entry.state = isDue ? MessageState::Active : stamp.state;
        if (entry.state == MessageState::Scheduled) {
            entry.enqueuedTime = entity.context().clock.fromWall(stamp.enqueuedTime);
        }
        if (target.subQueue != SubQueue::Main) { // Where groups look for them.
            Properties markers = message.properties;
            std::erase_if(markers, [](const Property& property) { return !isDeadLetterProperty(property.name); });
            amend(entry, markers);
        }
        incoming[index].traceArrival(entity, numbers.back(), target.subQueue);
        queue.add(numbers.back(), std::move(entry));
    }
    return numbers;
}

void MessageTools::deadLetterGroups(const Address& source, Reply<std::vector<DeadLetterGroup>> reply)
{
    m_catalog.get(source);
    groupNextSlice(this, m_catalog, {source.subQueue == SubQueue::Main ? source.deadLetters() : source}, reply);
}

std::vector<SessionInfo> MessageTools::sessions(const Address& source, const std::optional<QString>& afterId,
                                                qint64 count) const
{
    const auto& all = m_catalog.queue(source).sessions().all();
    std::vector<SessionInfo> infos;
    for (auto next = afterId ? all.upper_bound(*afterId) : all.begin();
         next != all.end() && std::ssize(infos) < std::min(count, maxRows); ++next) {
        if (!next->second.isUnused()) {
            infos.push_back(infoOf(next->second, m_catalog.context().clock));
        }
    }
    return infos;
}

SessionInfo MessageTools::session(const Address& source, const QString& id) const
{
    const Session* session = m_catalog.queue(source).sessions().find(id);
    SessionInfo info = session ? infoOf(*session, m_catalog.context().clock) : SessionInfo{id};
    if (session && session->state) {
        info.state = session->state->bytes;
    }
    return info;
}

void MessageTools::releaseSession(const Address& source, const QString& id)
{
    Sessions& sessions = m_catalog.useQueue(source).sessions();
    const Session* session = sessions.find(id);
    if (!session || !session->holder) {
        throw Error(ErrorKind::NotAllowed, QString("Nobody holds the session '%1'.").arg(id));
    }
    sessions.release(sessions.obtain(id));
}

void MessageTools::setSessionState(const Address& source, const QString& id, std::optional<QByteArray> state)
{
    Queue& queue = m_catalog.useQueue(source);
    Sessions& sessions = queue.sessions();
    checkSessionState(queue.entity(), state);
    sessions.setState(sessions.obtain(id), std::move(state));
}

} // namespace busbar::engine
