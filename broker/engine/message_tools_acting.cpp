#include "engine/catalog.h"
#include "engine/intake.h"
#include "engine/message_tools.h"
#include "engine/relocation.h"
#include "engine/slice.h"
#include "model/action_terms.h"
#include "model/trace.h"
#include "rules/message_edit.h"

namespace busbar::engine {
namespace {

void checkAction(const Catalog& catalog, const Address& source, const ActionRequest& request)
{
    validateAction(source, request);
    if (request.action.kind == ActionKind::DeadLetter && catalog.get(source).topic()) {
        throw Error(ErrorKind::InvalidArgument, "A topic has no dead letters.");
    }
    catalog.get(actionTarget(source, request.action));
}

/// A selected message, read and changed as the action asks.
struct Prepared {
    Picked picked;
    Message before;
    Message after;
    EncodedMessage encoded;
    QString problem;
};

/// The part of an action that needs only the messages, and so runs on another thread.
class Preparation {
public:
    Preparation(const Queue& queue, const ActionRequest& request)
        : m_matcher(matcherFor(queue, request.selection)), m_edit(request.action),
          m_relocates(relocates(request.action.kind))
    {
    }

    bool readsContent() const { return !m_matcher.matchesAll(); }

    std::vector<Prepared> prepare(const std::vector<Picked>& picked, const std::vector<Delivery>& deliveries) const
    {
        std::vector<Prepared> selected;
        for (std::size_t index = 0; index < picked.size(); ++index) {
            const ReceivedMessage received = deliveries[index].decoded();
            Prepared prepared{picked[index], received.message};
            try {
                if (!m_matcher.matches(received)) {
                    continue;
                }
            } catch (const Error&) { // As in a search, it is not selected.
                continue;
            }
            try {
                if (m_relocates) {
                    prepared.after = m_edit.applyTo(received);
                    prepared.encoded = encode(prepared.after);
                }
            } catch (const Error& error) {
                prepared.problem = error.message();
            }
            selected.push_back(std::move(prepared));
        }
        return selected;
    }

private:
    rules::ContentMatcher m_matcher;
    rules::MessageEdit m_edit;
    bool m_relocates;
};

/// Acts on one slice's messages within one turn.
class Acting {
public:
    Acting(const Catalog& catalog, const Address& source, const ActionRequest& request, const Progress& progress)
        : m_queue(request.dryRun ? catalog.queue(source) : catalog.useQueue(source)),
          m_target(catalog.get(actionTarget(source, request.action))), m_action(request.action),
          m_dryRun(request.dryRun), m_sourcePath(m_queue.address().path())
    {
        m_report.progress = progress;
    }

    ActionReport actOn(const std::vector<Prepared>& messages, bool wereRead)
    {
        if (m_action.breakLocks && !messages.empty()) {
            m_tokens = m_queue.locks().within(messages.front().picked.sequenceNumber(),
                                              messages.back().picked.sequenceNumber());
        }
        for (const Prepared& message : messages) {
            ActionPreview preview{message.picked.sequenceNumber(), message.before};
            try {
                const Entry& entry = check(message);
                const ShownState state = shownState(entry.state, entry.locked);
                preview.reaches = wereRead && relocates(m_action.kind) ? relocateRead(message) : change(message);
                ++m_report.done[state];
                countArrivals(preview.reaches);
            } catch (const Error& error) {
                preview.problem = error.message();
                m_report.keep(preview.sequenceNumber, preview.problem);
            }
            if (m_dryRun && m_report.previews.size() < maxActionPreviews) {
                addPreview(std::move(preview), message);
            }
        }
        return std::move(m_report);
    }

private:
    static void keepUnless(bool holds, const QString& cause)
    {
        if (!holds) {
            throw Error(ErrorKind::NotAllowed, cause);
        }
    }

    const Entry& check(const Prepared& message) const
    {
        const Entry& picked = message.picked.stamped.entry;
        const Entry* entry = m_queue.entries().find(message.picked.sequenceNumber());
        keepUnless(entry && entry->id == picked.id && entry->details == picked.details,
                   QStringLiteral("A receiver took or changed it meanwhile."));
        keepUnless(!entry->locked || m_action.breakLocks || m_action.kind == ActionKind::Copy,
                   QStringLiteral("It is locked by a receiver."));
        keepUnless(message.problem.isEmpty(), message.problem);
        const bool isScheduled = entry->state == MessageState::Scheduled;
        keepUnless(m_action.kind != ActionKind::CancelSchedule || isScheduled, QStringLiteral("It is not scheduled."));
        keepUnless(m_action.kind != ActionKind::Activate || entry->state != MessageState::Active,
                   QStringLiteral("It is neither scheduled nor deferred."));
        return *entry;
    }

    void unlock(qint64 number)
    {
        if (m_queue.entries().at(number).locked) {
            m_queue.unlock(m_tokens.value(number));
        }
    }

    /// The actions that need no bytes.
    std::vector<Address> change(const Prepared& message)
    {
        const qint64 number = message.picked.sequenceNumber();
        Entity& entity = m_queue.entity();
        std::vector<Address> reached;
        if (m_action.kind == ActionKind::Resubmit) {
            if (entity.settings().requiresSession && !sessionIdOf(message.picked.stamped.entry)) {
                keepUnless(false, QString("It has no session id, which '%1' requires.").arg(entity.path()));
            }
            reached.push_back(entity.address());
        } else if (m_action.kind == ActionKind::DeadLetter) {
            reached.push_back(entity.address().deadLetters());
        }
        if (m_dryRun) {
            return reached;
        }
        unlock(number);
        if (m_action.kind == ActionKind::Resubmit) {
            resubmitUnchanged(m_queue, number);
        } else if (m_action.kind == ActionKind::DeadLetter) {
            const QString reason = m_action.reason.isEmpty() ? deadLetteredByHand.toString() : m_action.reason;
            entity.deadLetter(number, m_queue.take(number), deadLetterProperties(reason, m_action.description));
        } else if (m_action.kind == ActionKind::Activate) {
            m_queue.activate(number);
        } else {
            m_queue.trace(m_action.kind == ActionKind::Delete ? TraceKind::Deleted : TraceKind::Cancelled, number,
                          m_queue.take(number));
        }
        return reached;
    }

    std::vector<Address> relocateRead(const Prepared& message)
    {
        const auto& [entry, stamp] = message.picked.stamped;
        const bool isDirect = m_action.kind == ActionKind::Resubmit;
        const bool copies = m_action.kind == ActionKind::Copy;
        Incoming incoming = Incoming::fromSender(message.encoded, m_queue.context());
        if (message.after.body == message.before.body && message.after.messageId == message.before.messageId) {
            incoming.shareBodyOf(entry);
        }
        incoming.setDue(entry.state == MessageState::Scheduled ? std::optional(stamp.enqueuedTime) : std::nullopt);
        incoming.cameBy = m_action.target ? TraceKind::Moved : TraceKind::Resubmitted;
        incoming.cameBy = copies ? TraceKind::Copied : incoming.cameBy;
        incoming.from = m_sourcePath;

        std::vector<Address> reached = checkRelocation(m_target, incoming, isDirect);
        if (copies && m_target.parent()) {
            checkRoom(m_target, incoming.message().size());
        }
        if (!m_dryRun) {
            relocate(m_target, incoming, isDirect);
            if (!copies) {
                unlock(stamp.sequenceNumber);
                const Entry original = m_queue.take(stamp.sequenceNumber);
                if (journeyOf(original.payload) != incoming.journey()) {
                    m_queue.trace(TraceKind::Deleted, stamp.sequenceNumber, original,
                                  "an edited copy went to " + m_target.path());
                }
            }
        }
        return reached;
    }

    void countArrivals(const std::vector<Address>& reached)
    {
        for (const Address& address : reached) {
            const auto [place, isNew] = m_arrivalPlaces.try_emplace(address.path(), m_report.arrivals.size());
            if (isNew) {
                m_report.arrivals.push_back({address});
            }
            ++m_report.arrivals[place->second].count;
        }
    }

    void addPreview(ActionPreview preview, const Prepared& message)
    {
        preview.before.body = {};
        if (relocates(m_action.kind) && message.problem.isEmpty()) {
            preview.after = message.after;
            preview.after->body = {};
        }
        m_report.previews.push_back(std::move(preview));
    }

    Queue& m_queue;
    Entity& m_target;
    const MessageAction& m_action;
    bool m_dryRun;
    QString m_sourcePath;
    QHash<qint64, QUuid> m_tokens;
    std::map<QString, std::size_t> m_arrivalPlaces;
    ActionReport m_report;
};

} // namespace

void MessageTools::act(const Address& source, const ActionRequest& request, Reply<ActionReport> reply)
{
    const Address from = actionSource(source, request.action.kind);
    checkAction(m_catalog, from, request);
    const Queue& queue = m_catalog.queue(from);
    const Preparation preparation(queue, request);
    const bool needsBytes =
        request.action.kind == ActionKind::Resubmit ? edits(request.action) : relocates(request.action.kind);
    const bool reads = needsBytes || preparation.readsContent() || request.dryRun;
    const Slice slice = nextSlice(queue, request.selection, request.rest, reads);

    const Reply<std::vector<Prepared>> apply(this, [=, this, progress = slice.progress](const auto& prepared) {
        std::optional<Result<ActionReport>> report;
        try {
            report.emplace(Acting(m_catalog, from, request, progress).actOn(prepared.value(), needsBytes));
        } catch (const Error& error) {
            report.emplace(error);
        }
        reply(*report);
    });
    if (reads) {
        digest<std::vector<Prepared>>(
            m_catalog.context().storage, this, slice.picked,
            [preparation, slice](const auto& deliveries) { return preparation.prepare(slice.picked, deliveries); },
            apply);
        return;
    }
    std::vector<Prepared> unread;
    unread.reserve(slice.picked.size());
    for (const Picked& picked : slice.picked) {
        unread.push_back({picked});
    }
    QTimer::singleShot(0, this, [apply, unread = Result(std::move(unread))] { apply(unread); });
}

} // namespace busbar::engine
