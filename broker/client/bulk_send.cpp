#include "client/bulk_send.h"

#include "client/job_work.h"
#include "client/message_tools.h"
#include "model/background.h"
#include "model/message_codec.h"

#include <QThreadPool>

namespace busbar::client {
namespace {

// Within what Azure's Standard tier takes in one batch.
constexpr qsizetype batchBytes = 200 * 1024;
constexpr std::size_t batchMessages = 1000;

using Batch = std::vector<ReceivedMessage>;

/// Cuts a load into batches. One worker at a time uses it.
struct Batches {
    Load load;
    std::optional<ReceivedMessage> carried; ///< The one that did not fit the last batch.

    Batch next()
    {
        Batch batch;
        for (qsizetype bytes = 0; batch.size() < batchMessages;) {
            std::optional<ReceivedMessage> one = carried ? std::exchange(carried, std::nullopt) : load.supply();
            if (!one) {
                break;
            }
            bytes += encode(one->message).size();
            if (bytes > batchBytes && !batch.empty()) {
                carried = std::move(one);
                break;
            }
            batch.push_back(std::move(*one));
        }
        return batch;
    }
};

class BatchLoader : public JobWork<SendTotals> {
public:
    BatchLoader(Namespace& space, Address target, Load load, Job& job, Reply<SendTotals> reply)
        : JobWork(job, std::move(reply)), m_space(&space), m_target(std::move(target)), m_expected(load.expected),
          m_totals{.restored = load.restores}, m_batches(std::make_shared<Batches>(Batches{std::move(load)}))
    {
        prepare();
    }

private:
    void prepare()
    {
        computeInBackground<Batch>(
            *QThreadPool::globalInstance(), this, [batches = m_batches] { return batches->next(); },
            then<Batch>([this](const Batch& batch) { deliver(batch); }));
    }

    void deliver(const Batch& batch)
    {
        const qint64 size = std::ssize(batch);
        if (batch.empty() || job().isCancelled() || !m_space) {
            finish(m_totals);
        } else if (m_totals.restored) {
            m_space->messageTools().restore(m_target, batch, then<Done>([this, size](Done) { count(size, {}); }));
        } else {
            std::vector<Message> messages;
            std::ranges::transform(batch, std::back_inserter(messages), &ReceivedMessage::message);
            m_space->sendAndReport(m_target, messages,
                                   then<SendReport>([this, size](const SendReport& report) { count(size, report); }));
        }
    }

    void count(qint64 sent, const SendReport& report)
    {
        m_totals.sent += sent;
        m_totals.duplicates += report.duplicates;
        m_totals.unmatched += report.unmatched;
        m_totals.dropped += report.dropped;
        prepare();
        emit job().progressed(m_totals.sent, m_expected);
    }

    qint64 messagesDone() const override { return m_totals.sent; }

    QPointer<Namespace> m_space;
    Address m_target;
    qint64 m_expected;
    SendTotals m_totals;
    std::shared_ptr<Batches> m_batches;
};

} // namespace

void loadInBatches(Namespace& space, const Address& target, Load load, Job& job, Reply<SendTotals> reply)
{
    new BatchLoader(space, target, std::move(load), job, std::move(reply));
}

void sendInBatches(Namespace& space, const Address& target, std::function<std::optional<Message>()> supply,
                   qint64 expected, Job& job, Reply<SendTotals> reply)
{
    const auto unstamped = [supply = std::move(supply)]() -> std::optional<ReceivedMessage> {
        std::optional<Message> message = supply();
        return message ? std::optional(ReceivedMessage{std::move(*message)}) : std::nullopt;
    };
    loadInBatches(space, target, {unstamped, expected}, job, std::move(reply));
}

void sendCopies(Namespace& space, const Address& target, const Message& message, qint64 count, Job& job,
                Reply<SendTotals> reply)
{
    const auto copies = [message, count, made = qint64(0)]() mutable -> std::optional<Message> {
        if (made >= count) {
            return std::nullopt;
        }
        ++made;
        Message copy = message;
        if (count > 1 && copy.messageId) {
            *copy.messageId += '-' + QString::number(made);
        }
        return copy;
    };
    sendInBatches(space, target, copies, count, job, std::move(reply));
}

} // namespace busbar::client
