#include "client/message_files.h"

#include "client/job_work.h"
#include "client/message_reader.h"
#include "client/message_tools.h"
#include "model/background.h"

#include <QSaveFile>
#include <QThreadPool>

namespace busbar::client {
namespace {

/// How much of a file is checked between two looks at the job.
constexpr qint64 checkedAtOnce = 4 * 1024 * 1024;

/// One worker at a time uses it.
class ExportFile {
public:
    explicit ExportFile(const QString& path) : m_file(path) {}

    void append(const std::vector<BrowsedMessage>& messages)
    {
        check(m_file.isOpen() || m_file.open(QIODevice::WriteOnly));
        for (const BrowsedMessage& message : messages) {
            const QByteArray line = printJson(toJson(message.received)) + '\n';
            check(m_file.write(line) == line.size());
        }
    }

    void commit() { check(m_file.commit()); }

private:
    void check(bool succeeded) const
    {
        if (!succeeded) {
            throw Error(ErrorKind::Storage,
                        QString("Cannot write %1: %2.").arg(m_file.fileName(), m_file.errorString()));
        }
    }

    QSaveFile m_file;
};

class Exporter : public JobWork<qint64> {
public:
    Exporter(Namespace& space, Address source, const MessageSelection& selection, const QString& path, Job& job,
             Reply<qint64> reply)
        : JobWork(job, std::move(reply)), m_space(&space), m_source(std::move(source)),
          m_request{.selection = selection, .count = 1000}, m_file(std::make_shared<ExportFile>(path))
    {
        read();
    }

private:
    void read()
    {
        m_space->messageTools().search(m_source, m_request,
                                       then<SearchSlice>([this](const auto& slice) { write(slice); }));
    }

    void write(const SearchSlice& slice)
    {
        if (job().isCancelled()) {
            finish(0);
            return;
        }
        m_written += std::ssize(slice.messages);
        m_examined += slice.progress.examined;
        m_request.rest = slice.progress.rest;
        const auto save = [file = m_file, slice] {
            file->append(slice.messages);
            if (!slice.progress.rest) {
                file->commit();
            }
            return Done();
        };
        computeInBackground<Done>(*QThreadPool::globalInstance(), this, save, then<Done>([this](Done) {
            if (m_request.rest && m_space) {
                read();
            } else {
                finish(m_request.rest ? 0 : m_written);
            }
        }));
        emit job().progressed(m_examined, m_examined + slice.progress.remaining);
    }

    QPointer<Namespace> m_space;
    Address m_source;
    SearchRequest m_request;
    std::shared_ptr<ExportFile> m_file;
    qint64 m_written = 0;
    qint64 m_examined = 0;
};

class Importer : public JobWork<SendTotals> {
public:
    Importer(Namespace& space, Address target, QString path, ImportMode mode, Job& job, Reply<SendTotals> reply)
        : JobWork(job, std::move(reply)), m_space(&space), m_target(std::move(target)), m_path(std::move(path))
    {
        if (mode == ImportMode::Send || !space.whyNot(Capability::Restore).isEmpty()) {
            check();
            return;
        }
        space.entity(m_target.entity(), then<EntityInfo>([this](const EntityInfo& entity) {
                         m_restores = entity.description.kind != EntityKind::Topic;
                         check();
                     }));
    }

private:
    struct Checking {
        explicit Checking(const QString& path) : reader(path) {}

        MessageReader reader;
        qint64 count = 0;
    };

    void check()
    {
        const auto checkMore = [checking = m_checking] {
            for (const qint64 end = checking->reader.bytesRead() + checkedAtOnce; checking->reader.bytesRead() < end;
                 ++checking->count) {
                if (!checking->reader.next()) {
                    return false;
                }
            }
            return true;
        };
        computeInBackground<bool>(*QThreadPool::globalInstance(), this, checkMore, then<bool>([this](bool moreFollow) {
            if (job().isCancelled() || !m_space) {
                finish(SendTotals());
            } else if (moreFollow) {
                check();
            } else {
                load();
            }
        }));
    }

    void load()
    {
        const auto reader = std::make_shared<MessageReader>(m_path);
        loadInBatches(*m_space, m_target, {[reader] { return reader->next(); }, m_checking->count, m_restores}, job(),
                      then<SendTotals>([this](const SendTotals& totals) { finish(totals); }));
    }

    QPointer<Namespace> m_space;
    Address m_target;
    QString m_path;
    bool m_restores = false;
    std::shared_ptr<Checking> m_checking = std::make_shared<Checking>(m_path);
};

} // namespace

void exportMessages(Namespace& space, const Address& source, const MessageSelection& selection, const QString& path,
                    Job& job, Reply<qint64> reply)
{
    new Exporter(space, source, selection, path, job, std::move(reply));
}

void importMessages(Namespace& space, const Address& target, const QString& path, ImportMode mode, Job& job,
                    Reply<SendTotals> reply)
{
    new Importer(space, target, path, mode, job, std::move(reply));
}

} // namespace busbar::client
