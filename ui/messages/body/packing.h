#pragma once

#include <QByteArray>

#include <optional>

/// The forms that senders pack content in. Each function answers nothing for bytes that do not start like its form,
/// and throws Error for bytes that do but cannot be opened.
namespace busbar::ui::body {

inline constexpr qsizetype largestUnzipped = 32 * 1024 * 1024;

std::optional<QByteArray> openGzip(QByteArrayView bytes, qsizetype limit = largestUnzipped);

/// A string (as UTF-8) or byte array in .NET's binary XML, which is how `new BrokeredMessage(text)` sent it.
std::optional<QByteArray> openBinaryXml(QByteArrayView bytes);

} // namespace busbar::ui::body
