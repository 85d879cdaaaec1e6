#pragma once

#include <QString>

#include <functional>

namespace busbar {

inline constexpr QStringView callbackPlaceholder = u"listCallbackUrl()";

/// Replaces each `@{name}` with its value. Values are not searched for more placeholders.
QString expandPlaceholders(const QString& text, const std::function<QString(const QString& name)>& valueOf);

/// Throws Error for a name that a run has no value for.
void checkPlaceholders(const QString& text, bool allowsCallback);

} // namespace busbar
