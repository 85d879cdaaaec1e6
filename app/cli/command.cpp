#include "cli/command.h"

namespace busbar::cli {

void Arguments::allowOneOf(const QStringList& names) const
{
    QStringList given = names;
    given.removeIf([this](const QString& name) { return !has(name); });
    if (given.size() > 1) {
        throw UsageError(QString("%1 and %2 cannot be used together.").arg(given[0], given[1]));
    }
}

QString someText(const QString& text)
{
    if (text.isEmpty()) {
        throw UsageError("The value is empty.");
    }
    return text;
}

std::function<qint64(const QString&)> wholeNumber(qint64 minimum, qint64 maximum)
{
    return [=](const QString& text) {
        bool isNumber = false;
        const qint64 number = text.toLongLong(&isNumber);
        if (!isNumber || number < minimum || number > maximum) {
            const QString range = maximum == std::numeric_limits<qint64>::max()
                                      ? QString("of %1 or more").arg(minimum)
                                      : QString("from %1 to %2").arg(minimum).arg(maximum);
            throw Error(ErrorKind::InvalidArgument, QString("'%1' is not a whole number %2.").arg(text, range));
        }
        return number;
    };
}

} // namespace busbar::cli
