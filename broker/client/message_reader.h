#pragma once

#include "model/json.h"

#include <QFile>
#include <QStringDecoder>

namespace busbar::client {

/// A message in its JSON form, with or without what a broker adds to it. Throws Error.
ReceivedMessage importedMessage(Json json);

/// Reads a file a message at a time: JSON objects one after another, as in JSON Lines, or in an array. It is UTF-8, or
/// whatever its byte-order mark says. Every Error names the file and the line.
class MessageReader {
public:
    explicit MessageReader(const QString& path) : m_file(path) {}

    /// Nothing at the end.
    std::optional<ReceivedMessage> next();

    qint64 bytesRead() const { return m_file.isOpen() ? m_file.pos() : 0; }

private:
    void open();
    bool skipToObject(); ///< False at the end.
    qsizetype objectSize();
    void skip(qsizetype size);
    bool has(qsizetype offset); ///< Reads on until the text reaches so far past m_start.

    QFile m_file;
    QStringDecoder m_decoder;
    QString m_text;
    qsizetype m_start = 0;
    qint64 m_lineNumber = 1; ///< At m_start.
    bool m_isInArray = false;
};

} // namespace busbar::client
