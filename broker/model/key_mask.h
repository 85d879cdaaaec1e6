#pragma once

#include <QRegularExpression>
#include <QStringList>

namespace busbar {

/// Finds known keys wherever they stand in a text, which withoutSecrets() cannot: it goes by the names beside them.
/// Any thread may use a copy.
class KeyMask {
public:
    /// A key shorter than this cannot be told from ordinary words, and masking those would give it away.
    static constexpr qsizetype shortestKey = 12;

    KeyMask() = default;
    explicit KeyMask(const QStringList& keys);

    /// With `REDACTED` for each key, also where some of its characters are escaped for a URL or for JSON.
    QString hide(QString text) const;

private:
    QRegularExpression m_keys;
};

} // namespace busbar
