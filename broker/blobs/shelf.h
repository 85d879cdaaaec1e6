#pragma once

#include <QDir>
#include <QHash>
#include <QSet>

#include <optional>

namespace busbar::blobs {

/// Blobs' bytes, by ids of 32 hexadecimal digits, so that no name of a user's ever becomes a path.
/// Its calls block and throw Error; one thread at a time may make them.
class Shelf {
public:
    static QString newId();

    /// The folder is made with the first file. Without one, up to 1 GB is kept in memory.
    explicit Shelf(std::optional<QDir> folder) : m_folder(std::move(folder)) {}

    /// Returns once the bytes, and the file's name, would survive a power cut.
    void write(const QString& id, const QByteArray& content);
    QByteArray read(const QString& id, qint64 offset, qint64 size) const;

    // These never throw: a file that stays is removed by the next start.
    void remove(const QString& id);
    void keepOnly(const QSet<QString>& ids);

private:
    void writeFile(const QString& id, const QByteArray& content);

    std::optional<QDir> m_folder;
    bool m_isFolderSynced = false; ///< Its own name, in the data folder.
    QHash<QString, QByteArray> m_memory;
    qint64 m_memoryBytes = 0;
};

} // namespace busbar::blobs
