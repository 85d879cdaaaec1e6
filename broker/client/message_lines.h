#pragma once

#include "model/json.h"

#include <QFile>
#include <QStringDecoder>

namespace busbar::client {

/// A message in its JSON form, with or without what a broker adds to it. Throws Error.
ReceivedMessage importedMessage(Json json);

/// Reads a JSON Lines file a message at a time. It is UTF-8, or whatever its byte-order mark says; blank lines are
/// skipped. Every Error names the file and the line.
class MessageLines {
public:
    explicit MessageLines(const QString& path) : m_file(path) {}

    /// Nothing at the end.
    std::optional<ReceivedMessage> next();

    qint64 bytesRead() const { return m_file.isOpen() ? m_file.pos() : 0; }

private:
    void open();
    std::optional<QString> nextLine();

    QFile m_file;
    QStringDecoder m_decoder;
    QString m_text;
    qsizetype m_lineStart = 0;
    qint64 m_lineNumber = 0;
};

} // namespace busbar::client
