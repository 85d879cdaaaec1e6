#include "flows/context.h"

#include <QLoggingCategory>
#include <QRegularExpression>

namespace busbar::flows {

void logAbout(const QString& flow, QString text)
{
    static const QLoggingCategory category("busbar.flows");
    static const QRegularExpression controls(R"([\p{Cc}\p{Zl}\p{Zp}]+)");
    qCInfo(category).noquote() << QString("Flow '%1': %2").arg(flow, text.replace(controls, " "));
}

} // namespace busbar::flows
