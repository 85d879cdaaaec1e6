#include "flows/flows.h"
#include "flows/live_flow.h"
#include "http/flows/flow_routes.h"
#include "http/json_error.h"
#include "model/blob.h"

#include <QRegularExpression>

namespace busbar::http {
namespace {

/// A refusal with the status and code that Logic Apps gives it.
class WorkflowRefusal : public Error {
public:
    WorkflowRefusal(int status, const char* code, const QString& message)
        : Error(ErrorKind::NotAllowed, message), m_status(status), m_code(code)
    {
    }

    Response responseTo(const Request& request) const
    {
        return m_status == 405 ? methodNotAllowed(request, "POST") : jsonError(m_status, m_code, message());
    }

private:
    int m_status;
    const char* m_code;
};

/// The flow that the request is signed for. The order of the checks is part of the contract.
flows::LiveFlow& signedFlow(flows::Flows& all, const Request& request)
{
    const auto permissions = request.parameter(u"sp");
    const auto version = request.parameter(u"sv");
    const auto signature = request.parameter(u"sig");
    if (request.header("Authorization") || !permissions || !version || !signature) {
        throw WorkflowRefusal(401, "DirectApiAuthorizationRequired",
                              "The request must be authenticated by the URL's sp, sv and sig alone, without an "
                              "Authorization header.");
    }
    flows::LiveFlow* flow = all.withId(request.captures["id"]);
    if (!flow) {
        throw WorkflowRefusal(404, "WorkflowNotFound", "There is no flow with this id.");
    }
    if (!flow->signer().accepts('/' + request.path, *permissions, *version, *signature)) {
        throw WorkflowRefusal(401, "AuthorizationFailed", "The signature is wrong, or the flow's key was regenerated.");
    }
    if (request.method != "POST") {
        throw WorkflowRefusal(405, "MethodNotAllowed", "This URL takes only POST.");
    }
    return *flow;
}

flows::LiveFlow& triggeredFlow(flows::Flows& all, const Request& request)
{
    flows::LiveFlow& flow = signedFlow(all, request);
    if (flow.flow().trigger.kind != StepKind::Request) {
        throw WorkflowRefusal(404, "WorkflowTriggerNotFound", "The flow no longer has a request trigger.");
    }
    try {
        flow.checkTriggerable();
    } catch (const Error& error) {
        if (error.kind() == ErrorKind::ServerBusy) {
            throw WorkflowRefusal(429, "WorkflowRequestsThrottled", error.message());
        }
        throw WorkflowRefusal(409, "WorkflowTriggerIsNotEnabled", error.message());
    }
    return flow;
}

QString contentTypeOf(const Request& request)
{
    return QString::fromUtf8(request.header("Content-Type").value_or(QByteArray()));
}

void startRun(flows::Flows& all, Exchange& exchange)
{
    const Request& request = exchange.request();
    const QString runId = triggeredFlow(all, request).trigger(request.body, contentTypeOf(request));
    exchange.respond({.status = 202, .headers = {{"x-ms-workflow-run-id", runId.toLatin1()}}});
}

void answerWebhook(flows::Flows& all, Exchange& exchange)
{
    const Request& request = exchange.request();
    flows::LiveFlow& flow = signedFlow(all, request);
    flows::Callback callback{.body = request.body, .contentType = contentTypeOf(request)};
    for (const auto& [name, value] : request.headers) {
        callback.headers.emplace_back(QString::fromUtf8(name), QString::fromUtf8(value));
    }
    bool wasWaiting = false;
    try {
        wasWaiting = flow.takeCallback(request.captures["run"], request.captures["action"], callback);
    } catch (const Error& error) {
        throw WorkflowRefusal(404, "WorkflowRunNotFound", error.message());
    }
    if (!wasWaiting) {
        throw WorkflowRefusal(409, "ActionNotWaiting", "The action was answered already, was cancelled or timed out.");
    }
    exchange.respond({202});
}

/// Any other path below `workflows/` may name an entity.
bool namesWorkflow(const Request& request)
{
    static const QRegularExpression id(R"(\A[0-9a-fA-F]{32}\z)");
    return id.match(request.segments.value(1)).hasMatch();
}

} // namespace

Api workflowApi(flows::Flows& flows)
{
    // The signature is checked before the body is read, and again after: the flow may have changed meanwhile.
    const auto route = [&flows](const QString& pattern, auto handle, auto admit) {
        return Route{.pattern = "workflows/{id}/" + pattern,
                     .handle = std::bind_front(handle, std::ref(flows)),
                     .bodyLimit =
                         [&flows, admit](const Request& request) {
                             admit(flows, request);
                             return largestBlob;
                         },
                     .applies = namesWorkflow};
    };
    return {Credentials::None,
            [](const Request& request, const Error& error) {
                const auto* refusal = dynamic_cast<const WorkflowRefusal*>(&error);
                return refusal ? refusal->responseTo(request) : jsonRefusal(request, error);
            },
            {route("triggers/manual/paths/invoke", startRun, triggeredFlow),
             route("runs/{run}/actions/{action}/run", answerWebhook, signedFlow)}};
}

} // namespace busbar::http
