#include "model/key_mask.h"

#include "model/http_record.h"
#include "model/text.h"

namespace busbar {
namespace {

/// As it is, percent-encoded once or more, or with JSON's escapes, which double in JSON within JSON.
QString spellingsOf(QChar character)
{
    QString encoded;
    for (const char byte : QString(character).toUtf8()) {
        encoded += "%(?:25)*" + QByteArray(1, byte).toHex();
    }
    const QString escaped = QString(R"(\\{1,4}u%1)").arg(int{character.unicode()}, 4, 16, QChar('0'));
    const QString backslashes = QStringView(u"/\"\\").contains(character) ? R"(\\{0,3})" : "";
    const QString inForm = character == '+' ? "| " : "";
    return "(?:" + backslashes + QRegularExpression::escape(character) + inForm + "|(?i:" + encoded + '|' + escaped +
           "))";
}

} // namespace

KeyMask::KeyMask(const QStringList& keys)
{
    constexpr qsizetype mostSpelledOut = 100; // A pattern's size is limited.
    QStringList patterns;
    for (const QString& key : keys) {
        if (key.size() < shortestKey) {
            continue;
        }
        QString pattern;
        for (qsizetype index = 0; index < key.size(); ++index) {
            if (index == mostSpelledOut || key[index].isSurrogate()) {
                pattern += QRegularExpression::escape(key.sliced(index));
                break;
            }
            // Base64's padding may be left off, and a path's doubled slash is read as one.
            const bool mayBeLost = key.sliced(index) == "=" || key.first(index + 1).endsWith("//");
            pattern += spellingsOf(key[index]) + (mayBeLost ? "?" : "");
        }
        patterns += pattern;
    }
    m_keys.setPattern(patterns.join('|'));
}

QString KeyMask::hide(QString text) const
{
    text = wellFormed(text);
    return m_keys.pattern().isEmpty() ? text : text.replace(m_keys, maskedSecret.toString());
}

} // namespace busbar
