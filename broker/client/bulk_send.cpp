#include "client/bulk_send.h"

#include "model/background.h"
#include "model/message_codec.h"

#include <QThreadPool>

namespace busbar::client {
namespace {

// Within what Azure's Standard tier takes in one batch.
constexpr qsizetype batchBytes = 200 * 1024;
constexpr std::size_t batchMessages = 1000;

/// Cuts a supply into batches. One worker at a time uses it.
struct Batches {
    MessageSupply supply;
    std::optional<Message> carried; ///< The one that did not fit the last batch.

    std::vector<Message> next()
    {
        std::vector<Message> batch;
        for (qsizetype bytes = 0; batch.size() < batchMessages;) {
            std::optional<Message> message = carried ? std::exchange(carried, std::nullopt) : supply();
            if (!message) {
                break;
            }
            bytes += encode(*message).size();
            if (bytes > batchBytes && !batch.empty()) {
                carried = std::move(message);
                break;
            }
            batch.push_back(std::move(*message));
        }
        return batch;
    }
};

/// Lives until it has answered, or its job is gone.
class BatchSender : public QObject {
public:
    BatchSender(Namespace& space, Address target, MessageSupply supply, qint64 expected, Job& job,
                Reply<SendTotals> reply)
        : QObject(&job), m_space(&space), m_target(std::move(target)),
          m_batches(std::make_shared<Batches>(Batches{std::move(supply)})), m_expected(expected), m_job(job),
          m_reply(std::move(reply))
    {
        prepare();
    }

private:
    void prepare()
    {
        computeInBackground<std::vector<Message>>(*QThreadPool::globalInstance(), this,
                                                  [batches = m_batches] { return batches->next(); },
                                                  {this, std::bind_front(&BatchSender::send, this)});
    }

    void send(const Result<std::vector<Message>>& batch)
    {
        if (!batch.ok()) {
            fail(batch.error());
        } else if (batch.value().empty() || m_job.isCancelled() || !m_space) {
            finish(m_totals);
        } else {
            m_space->sendAndReport(m_target, batch.value(),
                                   {this, std::bind_front(&BatchSender::count, this, std::ssize(batch.value()))});
        }
    }

    void count(qint64 sent, const Result<SendReport>& report)
    {
        if (!report.ok()) {
            fail(report.error());
            return;
        }
        m_totals.sent += sent;
        m_totals.duplicates += report.value().duplicates;
        m_totals.unmatched += report.value().unmatched;
        m_totals.dropped += report.value().dropped;
        prepare();
        emit m_job.progressed(m_totals.sent, m_expected);
    }

    void fail(const Error& error)
    {
        finish(m_totals.sent == 0 ? error : error.within(QString("After sending the first %1").arg(m_totals.sent)));
    }

    void finish(const Result<SendTotals>& result)
    {
        deleteLater();
        const Reply<SendTotals> reply = m_reply; // It may destroy the job, and this with it.
        reply(result);
    }

    QPointer<Namespace> m_space;
    Address m_target;
    std::shared_ptr<Batches> m_batches;
    qint64 m_expected;
    Job& m_job;
    Reply<SendTotals> m_reply;
    SendTotals m_totals;
};

} // namespace

void sendInBatches(Namespace& space, const Address& target, MessageSupply supply, qint64 expected, Job& job,
                   Reply<SendTotals> reply)
{
    new BatchSender(space, target, std::move(supply), expected, job, std::move(reply));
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
