#include "topology/files.h"

#include "rules/router.h"
#include "topology/busbar_format.h"
#include "topology/emulator_format.h"

#include <QFile>
#include <QRegularExpression>
#include <QSet>
#include <QStringDecoder>

namespace busbar::topology {
namespace {

constexpr qint64 largestFile = 64 * 1024 * 1024;

QString decodeText(const QByteArray& bytes)
{
    QStringDecoder decoder(QStringConverter::encodingForData(bytes).value_or(QStringConverter::Utf8));
    QString text = decoder(bytes);
    if (decoder.hasError()) {
        throw Error(ErrorKind::InvalidArgument, "The text is not Unicode. Save the file as UTF-8.");
    }
    return text;
}

/// Commenting out a list's last line leaves one behind. Strings and comments are skipped, and positions are kept.
QString withoutTrailingCommas(QString text)
{
    static const QString comment = R"(//[^\n]*+|/\*.*?(?:\*/|\z))";
    static const QRegularExpression trailingComma(
        QString(R"((?:"(?:[^"\\]++|\\.)*+"?|%1)(*SKIP)(*FAIL)|,(?=(?:\s++|%1)*+[]}]))").arg(comment),
        QRegularExpression::DotMatchesEverythingOption);
    return text.replace(trailingComma, " ");
}

Import readByFormat(const QString& text)
{
    if (QStringView(text).trimmed().isEmpty()) {
        throw Error(ErrorKind::InvalidArgument, "The file is empty.");
    }
    if (!QStringView(text).trimmed().startsWith('<')) {
        const Json document = parseJson(withoutTrailingCommas(text).toUtf8());
        if (isBusbarFormat(document)) {
            return {readBusbarFormat(document)};
        }
        if (isEmulatorFormat(document)) {
            return readEmulatorFormat(document);
        }
    }
    throw Error(ErrorKind::InvalidArgument,
                "This is neither Busbar's JSON, which has the key 'busbarTopology', nor the emulator's Config.json, "
                "which has the key 'UserConfig'.");
}

void checkTopology(const Topology& topology, RuleCheck ruleCheck)
{
    QSet<QString> seen;
    for (const EntityDescription& entity : topology.entities) {
        try {
            validate(entity);
            if (ruleCheck == RuleCheck::Enforced) {
                std::ranges::for_each(entity.rules, rules::validate);
            }
            if (seen.contains(entity.address.key())) {
                throw Error(ErrorKind::InvalidArgument,
                            "The name is used twice. Letter case does not tell names apart.");
            }
            seen.insert(entity.address.key());
        } catch (const Error& error) {
            throw error.within(describe(entity));
        }
    }
}

} // namespace

Import read(const QByteArray& bytes, RuleCheck ruleCheck)
{
    Import import = readByFormat(decodeText(bytes));
    checkTopology(import.topology, ruleCheck);
    return import;
}

Import readFile(const QString& path, RuleCheck ruleCheck)
{
    try {
        QFile file(path);
        if (!file.open(QIODevice::ReadOnly)) {
            throw Error(ErrorKind::InvalidArgument, QString("Cannot read the file: %1.").arg(file.errorString()));
        }
        if (file.size() > largestFile) {
            throw Error(ErrorKind::InvalidArgument, "A topology file may be at most 64 MiB.");
        }
        return read(file.read(largestFile), ruleCheck);
    } catch (const Error& error) {
        throw error.within(path);
    }
}

QByteArray toBusbarJson(const Topology& topology)
{
    return printJson(writeBusbarFormat(topology), 2) + '\n';
}

} // namespace busbar::topology
