#include "ui/widgets/format.h"

#include "ui/widgets/helpers.h"

#include <QDateTime>
#include <QRegularExpression>

namespace busbar::ui {

QString formatSize(qint64 bytes)
{
    if (bytes < 1024) {
        return QString("%1 B").arg(bytes);
    }
    return QLocale(QLocale::English).formattedDataSize(bytes, 1, QLocale::DataSizeTraditionalFormat).replace('k', 'K');
}

QString formatTime(Time time)
{
    const QDateTime local = QDateTime::fromMSecsSinceEpoch(time.time_since_epoch().count());
    return local.toString(local.date() == QDate::currentDate() ? "HH:mm:ss.zzz" : "yyyy-MM-dd HH:mm");
}

QString formatRoughTime(Time time)
{
    return formatTime(time).section('.', 0, 0);
}

QString shortName(const Address& entity)
{
    return entity.isSubscription() ? entity.name + " › " + entity.subscription : entity.name;
}

QString asWords(QString identifier)
{
    static const QRegularExpression capital("(?<=.)([A-Z])");
    const QString words = identifier.replace(capital, " \\1").toLower();
    return words.left(1).toUpper() + words.mid(1);
}

QString listSome(const std::vector<Address>& entities)
{
    constexpr qsizetype most = 6;
    const qsizetype count = std::ssize(entities);
    QStringList names;
    for (qsizetype index = 0; index < std::min(count, most); ++index) {
        names.append(shortName(entities[index]));
    }
    return names.join(", ") + (count > most ? QString(" and %1 more").arg(formatCount(count - most)) : QString());
}

} // namespace busbar::ui
