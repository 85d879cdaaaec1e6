#include "flows/context.h"

#include <QLoggingCategory>
#include <QRegularExpression>

namespace busbar::flows {

void Context::logAbout(const QString& flow, const QString& text) const
{
    static const QLoggingCategory category("busbar.flows");
    static const QRegularExpression controls(R"([\p{Cc}\p{Zl}\p{Zp}]+)");
    qCInfo(category).noquote() << QString("Flow '%1': %2").arg(flow, keys.hide(text).replace(controls, " "));
}

} // namespace busbar::flows
