#include "http/message.h"

#include <QDateTime>
#include <QLocale>
#include <QRegularExpression>
#include <QTimeZone>

namespace busbar::http {

std::optional<QByteArray> findHeader(const Headers& headers, QByteArrayView name)
{
    for (const Header& header : headers) {
        if (header.name.compare(name, Qt::CaseInsensitive) == 0) {
            return header.value;
        }
    }
    return std::nullopt;
}

std::optional<QString> Request::parameter(QStringView name) const
{
    for (const auto& [key, value] : query.queryItems(QUrl::FullyDecoded)) {
        if (name.compare(key, Qt::CaseInsensitive) == 0) {
            return value;
        }
    }
    return std::nullopt;
}

std::optional<qint64> Request::number(QStringView name) const
{
    const std::optional<QString> text = parameter(name);
    if (!text) {
        return std::nullopt;
    }
    bool isNumber = false;
    const qint64 value = text->toLongLong(&isNumber);
    if (!isNumber || value < 0) {
        throw Error(ErrorKind::InvalidArgument,
                    QString("Parameter '%1' should be non-negative integer.").arg(name.toString().remove('$')));
    }
    return value;
}

QString Request::urlOf(const QString& otherPath) const
{
    return origin + '/' + QUrl::toPercentEncoding(otherPath, "/$");
}

void Request::require(Right right) const
{
    access::Grant here = grant;
    if (grant.covers(path)) {
        here.scope.clear();
    }
    here.require(entity().path(), right);
}

QString clientName(const Request& request, const QString& api)
{
    const QString agent = QString::fromUtf8(request.header("User-Agent").value_or("").left(60));
    return request.peer + " (" + api + (agent.isEmpty() ? "" : ", " + agent) + ')';
}

int statusOf(ErrorKind kind)
{
    switch (kind) {
    case ErrorKind::InvalidArgument:
    case ErrorKind::Malformed:
    case ErrorKind::NotAllowed:
    case ErrorKind::NoMatchingSubscription:
        return 400;
    case ErrorKind::Unauthorized:
        return 401;
    case ErrorKind::EntityDisabled:
    case ErrorKind::QuotaExceeded:
        return 403;
    case ErrorKind::EntityNotFound:
    case ErrorKind::MessageNotFound:
    case ErrorKind::MessageLockLost:
    case ErrorKind::SessionLockLost:
        return 404;
    case ErrorKind::Timeout:
        return 408;
    case ErrorKind::EntityExists:
    case ErrorKind::SessionCannotBeLocked:
    case ErrorKind::InUse:
        return 409;
    case ErrorKind::MessageTooLarge:
        return 413;
    case ErrorKind::NotImplemented:
        return 501;
    case ErrorKind::Unreachable:
        return 502;
    case ErrorKind::ServerBusy:
    case ErrorKind::Storage:
        return 503;
    case ErrorKind::Internal:
        break;
    }
    return 500;
}

QByteArray httpDate(Time time)
{
    const QDateTime utc = QDateTime::fromMSecsSinceEpoch(time.time_since_epoch().count(), QTimeZone::utc());
    return QLocale::c().toString(utc, u"ddd, dd MMM yyyy HH:mm:ss 'GMT'").toLatin1();
}

std::optional<Time> parseHttpDate(const QString& text)
{
    static const QRegularExpression form(R"(^[A-Z][a-z]{2}, (\d\d? \w{3} \d{4}) (\d\d:\d\d:\d\d) GMT\z)");
    const QRegularExpressionMatch parts = form.match(text);
    if (!parts.hasMatch()) {
        return std::nullopt;
    }
    const QDate date = QLocale::c().toDate(parts.captured(1), "d MMM yyyy");
    const QTime time = QTime::fromString(parts.captured(2), Qt::ISODate);
    if (!date.isValid() || !time.isValid()) {
        return std::nullopt;
    }
    return Time(Duration(QDateTime(date, time, QTimeZone::utc()).toMSecsSinceEpoch()));
}

} // namespace busbar::http
