#include "cli/command.h"

#include <QRegularExpression>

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

QString someWords(const QString& text)
{
    return someText(text.trimmed());
}

QStringList asWords(QStringList names)
{
    static const QRegularExpression beforeCapital("(?=[A-Z])");
    for (QString& name : names) {
        name = name.replace(beforeCapital, "-").toLower();
    }
    return names;
}

qsizetype indexOfWord(const QStringList& words, const QString& text)
{
    const qsizetype index = words.indexOf(text.toLower());
    if (index < 0) {
        throw UsageError(QString("'%1' is not one of %2.").arg(text, words.join(", ")));
    }
    return index;
}

std::vector<Option> joined(std::initializer_list<std::vector<Option>> lists)
{
    std::vector<Option> options;
    for (const std::vector<Option>& list : lists) {
        options.insert(options.end(), list.begin(), list.end());
    }
    return options;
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
