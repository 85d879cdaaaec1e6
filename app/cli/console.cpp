#include "cli/console.h"

#include <QFile>
#include <QRegularExpression>
#include <QSaveFile>

#include <cstdio>

namespace busbar::cli {
namespace {

constexpr qsizetype maxInputMebibytes = 200; // Room for the largest message in Base64.

} // namespace

void writeOutput(QByteArrayView bytes)
{
    QFile output;
    if (!output.open(stdout, QIODevice::WriteOnly) || output.write(bytes.data(), bytes.size()) != bytes.size() ||
        !output.flush()) {
        throw Error(ErrorKind::Storage, QString("Cannot write to standard output: %1.").arg(output.errorString()));
    }
}

void printLine(const QString& text)
{
    writeOutput(text.toUtf8() + '\n');
}

void printJsonLine(const Json& json)
{
    writeOutput(printJson(json) + '\n');
}

void printNote(const QString& text)
{
    static const QRegularExpression obeyed(R"([^\P{Cc}\t\n])");
    const QByteArray line = QString(text).replace(obeyed, QString(QChar::ReplacementCharacter)).toUtf8() + '\n';
    std::fputs(line.constData(), stderr);
}

void printWarning(const QString& text)
{
    printNote("Warning: " + text);
}

QByteArray readInput(const QString& path)
{
    if (path.isEmpty()) {
        throw UsageError("The file's name is empty.");
    }
    QFile file(path);
    if (!(path == "-" ? file.open(stdin, QIODevice::ReadOnly) : file.open(QIODevice::ReadOnly))) {
        throw Error(ErrorKind::InvalidArgument, QString("Cannot read %1: %2.").arg(path, file.errorString()));
    }
    QByteArray bytes;
    for (QByteArray part; !(part = file.read(1 << 20)).isEmpty();) {
        if (bytes.size() + part.size() > maxInputMebibytes << 20) {
            throw Error(ErrorKind::InvalidArgument,
                        QString("%1 is larger than %2 MiB.")
                            .arg(path == "-" ? "Standard input" : path, QString::number(maxInputMebibytes)));
        }
        bytes += part;
    }
    return bytes;
}

void writeFile(const QString& path, QByteArrayView bytes)
{
    if (path == "-") {
        writeOutput(bytes);
        return;
    }
    QSaveFile file(path);
    if (!file.open(QIODevice::WriteOnly) || file.write(bytes.data(), bytes.size()) != bytes.size() || !file.commit()) {
        throw Error(ErrorKind::Storage, QString("Cannot write %1: %2.").arg(path, file.errorString()));
    }
}

QString formatTable(const Table& rows, const QString& indent)
{
    std::map<qsizetype, qsizetype> widths;
    for (const QStringList& row : rows) {
        for (qsizetype column = 0; column < row.size(); ++column) {
            widths[column] = std::max(widths[column], row[column].size());
        }
    }
    QString text;
    for (const QStringList& row : rows) {
        text += indent;
        for (qsizetype column = 0; column + 1 < row.size(); ++column) {
            text += row[column].leftJustified(widths[column] + 2);
        }
        text += row.last() + '\n';
    }
    return text;
}

bool isPlainText(const QString& text, QStringView allowedControls)
{
    return std::ranges::none_of(text, [&](QChar character) {
        return character.category() == QChar::Other_Control && !allowedControls.contains(character);
    });
}

QString oneLine(const QString& text)
{
    return isPlainText(text) ? text : QString::fromStdString(toJson(text).dump(-1, ' ', true));
}

void printTable(Table rows, const QString& indent)
{
    for (QStringList& row : rows) {
        std::ranges::transform(row, row.begin(), oneLine);
    }
    writeOutput(formatTable(rows, indent).toUtf8());
}

void printAnswer(const Arguments& arguments, const Json& json, const QString& sentence)
{
    if (arguments.has("--json")) {
        printJsonLine(json);
    } else {
        printLine(sentence);
    }
}

QString counted(qint64 count, const QString& noun)
{
    return QString::number(count) + ' ' + noun + (count == 1 ? "" : "s");
}

} // namespace busbar::cli
