#pragma once

#include "blobs/store.h"
#include "engine/clock.h"

#include <QHash>
#include <QSet>

#include <set>

namespace busbar::blobs {

/// What is known of each blob, and when it may go. It looks at a blob only when a reason to keep it ends, so its cost
/// depends on no backlog and it does nothing while idle.
class Ledger : public QObject {
public:
    struct Record {
        BlobInfo info; ///< Without a version while only a link exists.
        Time linkedUntil{};
        std::optional<qint64> checksum; ///< Of its content, unless an older version stored it.
    };

    /// `discard` is given each version once the store on disk no longer refers to it.
    Ledger(engine::Engine& engine, std::function<void(const QString& version)> discard);

    Record find(const BlobName& name) const { return m_records.value(name.path()); }
    QSet<QString> versions() const;

    /// The blob is forgotten in a later turn of the event loop, if nothing needs it by then.
    void put(const BlobName& name, const Record& record);

private:
    void remember(const QString& path, const Record& record);
    void retire(const QString& path, const Record& record, const QString& versionKept);
    void discardOnceDurable(const QString& version);
    void doubt(const QString& path);
    void doubtExpired();
    void review();

    engine::Engine& m_engine;
    std::function<void(const QString&)> m_discard;
    QHash<QString, Record> m_records;
    std::set<std::pair<Time, QString>> m_linkEnds;
    std::set<QString> m_doubted;
    engine::Alarm m_nextLinkEnd;
    QTimer m_review;
};

} // namespace busbar::blobs
