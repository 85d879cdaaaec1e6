#pragma once

#include "model/json.h"

namespace busbar::cli {

/// These write to standard output at once, text in UTF-8, and throw Error if it cannot be written.
void writeOutput(QByteArrayView bytes);
void printLine(const QString& text = {});
void printJsonLine(const Json& json);

/// These write to standard error.
void printNote(const QString& text);
void printWarning(const QString& text);

/// A file's bytes; `-` is standard input. Throws Error.
QByteArray readInput(const QString& path);

/// Replaces a file whole or not at all; `-` is standard output. Throws Error.
void writeFile(const QString& path, QByteArrayView bytes);

using Table = std::vector<QStringList>;

/// One line a row, with the columns lined up.
QString formatTable(const Table& rows, const QString& indent = {});

/// `1 message`, `2 messages`
QString counted(qint64 count, const QString& noun);

} // namespace busbar::cli
