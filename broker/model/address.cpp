#include "model/address.h"

#include <QRegularExpression>
#include <QUrl>

namespace busbar {

QString resourcePath(const QString& text)
{
    static const QRegularExpression schemeAndHost(R"(\A[A-Za-z][A-Za-z0-9+]*://[^/]*)");
    static const QRegularExpression outerSlashes(R"(\A/+|(?<!/)/+\z)");
    return QUrl::fromPercentEncoding(QString(text).remove(schemeAndHost).toUtf8())
        .replace('~', '/')
        .remove(outerSlashes);
}

Address Address::parse(const QString& text)
{
    static const QRegularExpression parts(
        R"(\A(.*?)(?:/subscriptions/([^/$][^/]*))?((/\$transfer)?/\$deadletterqueue)?\z)",
        QRegularExpression::CaseInsensitiveOption | QRegularExpression::DotMatchesEverythingOption);
    const auto match = parts.match(resourcePath(text));
    Address address{match.captured(1), match.captured(2)};
    if (match.capturedLength(3) > 0) {
        address.subQueue = match.capturedLength(4) > 0 ? SubQueue::TransferDeadLetter : SubQueue::DeadLetter;
    }
    return address;
}

QString Address::path() const
{
    QString path = isSubscription() ? name + "/subscriptions/" + subscription : name;
    if (subQueue == SubQueue::TransferDeadLetter) {
        path += "/$transfer";
    }
    return subQueue == SubQueue::Main ? path : path + "/$deadletterqueue";
}

bool Address::operator==(const Address& other) const
{
    return subQueue == other.subQueue && name.compare(other.name, Qt::CaseInsensitive) == 0 &&
           subscription.compare(other.subscription, Qt::CaseInsensitive) == 0;
}

} // namespace busbar
