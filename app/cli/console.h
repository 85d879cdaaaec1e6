#pragma once

#include "cli/command.h"
#include "model/json.h"
#include "topology/text.h"

namespace busbar::cli {

/// These write to standard output at once, text in UTF-8, and throw Error if it cannot be written.
void writeOutput(QByteArrayView bytes);
void printLine(const QString& text = {});
void printJsonLine(const Json& json);

/// These write to standard error. They often quote a file or a message, so a terminal's escapes are left out.
void printNote(const QString& text);
void printWarning(const QString& text);

/// A file's bytes; `-` is standard input. Throws Error, also for more than any message holds.
QByteArray readInput(const QString& path);

/// A file's JSON, as editors and shells save it, through `convert`. Throws Error, naming the file.
template <typename Convert>
auto readJsonFile(const QString& path, Convert convert)
{
    const QByteArray bytes = readInput(path);
    try {
        return convert(topology::parseUntidyJson(topology::decodeText(bytes)));
    } catch (const Error& error) {
        throw error.within(path);
    }
}

/// Replaces a file whole or not at all; `-` is standard output. Throws Error.
void writeFile(const QString& path, QByteArrayView bytes);

using Table = std::vector<QStringList>;

/// One line a row, with the columns lined up.
QString formatTable(const Table& rows, const QString& indent = {});

/// Whether a terminal shows it as it is, rather than obeying it.
bool isPlainText(const QString& text, QStringView allowedControls = {});

/// The text or, if it holds a control character, its JSON string.
QString oneLine(const QString& text);

/// Each cell goes through oneLine().
void printTable(Table rows, const QString& indent = {});

/// The JSON with `--json`, and otherwise the sentence.
void printAnswer(const Arguments& arguments, const Json& json, const QString& sentence);

/// A line of JSON for each item with `--json`; otherwise a table, or a note that there are none.
template <typename Item, typename ToRow>
void printList(const Arguments& arguments, const std::vector<Item>& items, const QStringList& columns, ToRow toRow,
               const QString& noteIfNone)
{
    if (arguments.has("--json")) {
        for (const Item& item : items) {
            printJsonLine(toJson(item));
        }
    } else if (items.empty()) {
        printNote(noteIfNone);
    } else {
        Table table{columns};
        std::ranges::transform(items, std::back_inserter(table), toRow);
        printTable(std::move(table));
    }
}

/// `1 message`, `2 messages`
QString counted(qint64 count, const QString& noun);

} // namespace busbar::cli
