#pragma once

#include "http/message.h"

namespace busbar::http {

/// `<Error><Code>404</Code><Detail>...</Detail></Error>`, the only form of error that every Azure SDK can read.
Response azureError(int status, const Request& request, const QString& detail);

/// The same with the status, and any subcode, that SDKs expect for the error's kind.
Response azureRefusal(const Request& request, const Error& error);

} // namespace busbar::http
