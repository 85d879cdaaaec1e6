#include "http/azure_error.h"

#include "atom/xml.h"

namespace busbar::http {
namespace {

QString detailOpening(ErrorKind kind)
{
    switch (kind) {
    case ErrorKind::InvalidArgument:
    case ErrorKind::NotAllowed:
        return "SubCode=40000. ";
    case ErrorKind::EntityDisabled:
        return "SubCode=40301. "; // Without it, SDKs report a 403 as an exceeded quota.
    case ErrorKind::EntityExists:
        return "SubCode=40900. Conflict. ";
    default:
        return {};
    }
}

} // namespace

Response azureError(int status, const Request& request, const QString& detail)
{
    const QString trailer = QString(" TrackingId:%1_G0, SystemTracker:%2, Timestamp:%3")
                                .arg(QUuid::createUuid().toString(QUuid::WithoutBraces),
                                     request.origin.isEmpty() ? QString("NoSystemTracker")
                                                              : QUrl(request.origin).host() + ':' + request.path,
                                     isoTime(wallTime()).first(19));
    atom::Element error{"Error"};
    error.add("Code", QString::number(status));
    error.add("Detail", detail + trailer);
    return {status, "application/xml; charset=utf-8", atom::printXml(error)};
}

Response azureRefusal(const Request& request, const Error& error)
{
    return azureError(statusOf(error.kind()), request, detailOpening(error.kind()) + error.message());
}

} // namespace busbar::http
