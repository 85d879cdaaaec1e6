#include "flows/http_call.h"
#include "flows/steps/step.h"
#include "model/flow_fields.h"
#include "model/http_record.h"

namespace busbar::flows {
namespace {

constexpr auto webhookFailure = "WebhookActionFailed";

/// The most content that is read as JSON, or put into it, on the broker's thread.
constexpr qsizetype largestInlineContent = 1024 * 1024;

QString insideJsonString(const QString& text)
{
    return QString::fromUtf8(printJson(toJson(text))).sliced(1).chopped(1);
}

std::optional<Json> payloadAsJson(const QByteArray& payload)
{
    try {
        if (payload.size() <= largestInlineContent) {
            return std::make_optional<Json>(parseJson(payload));
        }
    } catch (const Error&) {
        return std::nullopt;
    }
    return std::nullopt;
}

/// Its record is Running until the service has accepted the subscription, and then Waiting.
class WebhookStep : public Step {
public:
    using Step::Step;

    void start() override
    {
        if (cargo().content.size() > largestInlineContent &&
            (settings().subscribeBody + settings().unsubscribeBody).contains("@{content}")) {
            fail(webhookFailure, "The content is larger than the 1 MB that @{content} takes.");
            return;
        }
        m_timeout.set(*record().startedAt + settings().duration);
        if (record().status != RunStatus::Waiting) {
            const HttpRequest request = post(settings().url, settings().subscribeBody);
            record().input = describe(request);
            m_subscribing = new HttpCall(context(), request, settings(),
                                         {[this](const Result<HttpAnswer>& answer) { noteAttempt(outcomeOf(answer)); },
                                          std::bind_front(&WebhookStep::takeSubscription, this)},
                                         this);
        }
        scene().progressed();
    }

    void cancel() override
    {
        stopWaiting();
        unsubscribe();
    }

    bool takeCallback(const Callback& callback) override
    {
        stopWaiting();
        if (settings().unsubscribeOnSuccess) {
            unsubscribe();
        }
        Json headers = Json::object();
        for (const auto& [name, value] : callback.headers) {
            headers[name.toStdString()] = toJson(headerWithoutSecrets(name, value));
        }
        const std::optional<Json> json = payloadAsJson(callback.body);
        const Json body = json.value_or(callback.body.isEmpty() ? Json() : toJson(excerptOf(callback.body)));
        cargo().content = callback.body;
        cargo().contentType = json ? "application/json" : callback.contentType;
        succeed(excerptOf(printJson({{"statusCode", 200}, {"body", body}, {"headers", std::move(headers)}}, 2)));
        return true;
    }

private:
    HttpRequest post(const QString& url, const QString& body) const
    {
        const QString content = QString::fromUtf8(cargo().content.left(largestInlineContent));
        return requestTo(parseHttpUrl(url), "POST", expand(body, content, insideJsonString).toUtf8(),
                         "application/json");
    }

    void takeSubscription(const Result<HttpAnswer>& answer)
    {
        m_subscribing.clear();
        if (isSuccess(answer)) {
            record().status = RunStatus::Waiting;
            scene().progressed();
        } else {
            stopWaiting();
            giveUp(webhookFailure, "Subscribing failed: " + outcomeOf(answer));
        }
    }

    void timeOut()
    {
        cancel();
        scene().ended({RunStatus::TimedOut, "WebhookActionTimedOut",
                       QString("No callback came within %1.").arg(formatDuration(settings().duration))});
    }

    void stopWaiting()
    {
        m_timeout.cancel();
        if (m_subscribing) {
            m_subscribing->detach(); // A service that calls back first has yet to answer.
        }
    }

    void unsubscribe() const
    {
        const auto report = [&shared = context(), flow = scene().definition.flow().name,
                             run = scene().runId](const Result<HttpAnswer>& answer) {
            if (!isSuccess(answer)) {
                shared.logAbout(flow, QString("Run %1 could not unsubscribe: %2").arg(run, outcomeOf(answer)));
            }
        };
        new HttpCall(context(), post(settings().unsubscribeUrl, settings().unsubscribeBody), settings(),
                     {.ended = report}, &context().background);
    }

    QPointer<HttpCall> m_subscribing;
    engine::Alarm m_timeout{context().clock(), [this] { timeOut(); }};
};

} // namespace

std::unique_ptr<Step> makeWebhookStep(Scene scene)
{
    return std::make_unique<WebhookStep>(std::move(scene));
}

} // namespace busbar::flows
