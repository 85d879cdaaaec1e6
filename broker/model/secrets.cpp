#include "model/secrets.h"

#include <QRegularExpression>

namespace busbar {
namespace {

const QString secretWords = "auth|key|token|secret|pass|pwd|cookie|credential|sig";

} // namespace

bool isSecretName(const QString& name)
{
    static const QRegularExpression secret(secretWords, QRegularExpression::CaseInsensitiveOption);
    return name.contains(secret);
}

QString maskSecrets(QString text)
{
    // Each keeps its first group. A URL may be inside JSON or XML, where `&` and `/` can be escaped.
    static const std::array patterns{
        QRegularExpression(R"((?i)(SharedAccess(?:Key|Signature)\s*=\s*)[^;"\r\n]+)"),
        QRegularExpression(R"((?i)(https?:\\?/\\?/)[^/?#\s"]+(?=@))"),
        QRegularExpression(R"((?i)((?:[?&]|\\u0026|&amp;)(?:code|[\w.-]{0,40}(?:)" + secretWords +
                           R"()[\w.-]{0,40})=)[^&#\s"<\\]+)"),
    };
    for (const QRegularExpression& pattern : patterns) {
        text.replace(pattern, "\\1" + secretMask.toString());
    }
    return text;
}

QString maskHeaders(const QString& lines)
{
    QStringList headers = lines.split('\n');
    for (QString& header : headers) {
        const QString name = header.section(':', 0, 0);
        header = isSecretName(name) ? name + ": " + secretMask.toString() : maskSecrets(header);
    }
    return headers.join('\n');
}

} // namespace busbar
