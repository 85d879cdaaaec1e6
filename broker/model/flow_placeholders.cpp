#include "model/flow_placeholders.h"

#include "model/error.h"
#include "model/message.h"

#include <QRegularExpression>

namespace busbar {

QString expandPlaceholders(const QString& text, const std::function<QString(const QString& name)>& valueOf)
{
    static const QRegularExpression placeholder(R"(@\{([^{}]*)\})");
    QString expanded;
    qsizetype copied = 0;
    for (const QRegularExpressionMatch& match : placeholder.globalMatch(text)) {
        expanded += text.sliced(copied, match.capturedStart() - copied) + valueOf(match.captured(1));
        copied = match.capturedEnd();
    }
    return expanded + text.sliced(copied);
}

void checkPlaceholders(const QString& text, bool allowsCallback)
{
    QStringList names{"content", "runId", "interchangeId", "fileName"};
    for (const TextField& field : textFields) {
        names.append(field.key);
    }
    expandPlaceholders(text, [&](const QString& name) {
        if (name == callbackPlaceholder) {
            if (!allowsCallback) {
                throw Error(ErrorKind::InvalidArgument, "Only a subscribe body can hold @{listCallbackUrl()}.");
            }
        } else if (!names.contains(name) && !name.startsWith("property.") && !name.startsWith("metadata.")) {
            throw Error(ErrorKind::InvalidArgument,
                        QString("@{%1} is not a placeholder. They are %2, property.NAME and metadata.NAME.")
                            .arg(name, names.join(", ")));
        }
        return QString();
    });
}

} // namespace busbar
