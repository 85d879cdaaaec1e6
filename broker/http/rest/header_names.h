#pragma once

#include <QByteArray>

namespace busbar::http::rest {

inline constexpr const char* brokerPropertiesHeader = "BrokerProperties";

/// Whether a header of that name stands for an application property: it is a legal name, and means nothing to HTTP,
/// to a browser or to Azure.
bool isPropertyHeader(const QByteArray& name);

} // namespace busbar::http::rest
