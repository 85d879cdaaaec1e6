#include "ui/activity/controls/fault_text.h"

#include <QObject>

namespace busbar::ui {

QString faultName(FaultKind kind)
{
    return QStringList{QObject::tr("Server busy"), QObject::tr("Lock lost"), QObject::tr("Latency"),
                       QObject::tr("Dropped connection")}
        .at(static_cast<int>(kind));
}

QString faultEffect(FaultKind kind)
{
    return QStringList{QObject::tr("The call is refused, as when Azure throttles. SDKs wait and try again."),
                       QObject::tr("Settling or renewing fails, and the message is delivered again."),
                       QObject::tr("The call succeeds, but its answer comes late."),
                       QObject::tr("The connection ends before the call takes effect.")}
        .at(static_cast<int>(kind));
}

QString callName(FaultCall call)
{
    return QStringList{QObject::tr("Send"), QObject::tr("Receive"), QObject::tr("Settle")}.at(static_cast<int>(call));
}

} // namespace busbar::ui
