#pragma once

#include "model/json.h"

/// From a file as people save it to a document. Everything throws Error.
namespace busbar::topology {

void checkFileSize(qint64 size); ///< At most 64 MiB.
QByteArray readBytes(const QString& path);

/// UTF-8, or whatever its byte-order mark says.
QString decodeText(const QByteArray& bytes);

/// Allows comments and trailing commas and, in an ARM template, line breaks within strings.
Json parseUntidyJson(const QString& text);

} // namespace busbar::topology
