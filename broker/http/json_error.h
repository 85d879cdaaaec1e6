#pragma once

#include "http/message.h"

namespace busbar::http {

/// `{"error":{"code":"...","message":"..."}}`, as the integration APIs answer.
Response jsonError(int status, const QString& code, const QString& message);

/// The same for an Error, with statusOf() and a code made from its kind.
Response jsonRefusal(const Request& request, const Error& error);

/// 405, for a route that takes any method in order to refuse the wrong ones. `allowed` is `GET, HEAD`.
Response methodNotAllowed(const Request& request, const QByteArray& allowed);

} // namespace busbar::http
