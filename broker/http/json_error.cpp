#include "http/json_error.h"

#include "model/json.h"

namespace busbar::http {

Response jsonError(int status, const QString& code, const QString& message)
{
    const Json fields{{"code", toJson(code)}, {"message", toJson(message)}};
    return {status, "application/json", printJson({{"error", fields}})};
}

Response jsonRefusal(const Request&, const Error& error)
{
    const QString code = error.kind() == ErrorKind::InvalidArgument ? "InvalidRequest" : errorKindName(error.kind());
    return jsonError(statusOf(error.kind()), code, error.message());
}

Response methodNotAllowed(const Request& request, const QByteArray& allowed)
{
    Response response =
        jsonError(405, "MethodNotAllowed",
                  QString("/%1 takes %2, not %3.").arg(request.path, QString(allowed), QString(request.method)));
    response.headers.push_back({"Allow", allowed});
    return response;
}

} // namespace busbar::http
