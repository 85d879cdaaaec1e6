#include "flows/envelope.h"
#include "flows/http_call.h"
#include "flows/steps/step.h"
#include "model/flow_fields.h"

namespace busbar::flows {
namespace {

using namespace std::chrono_literals;

constexpr auto httpFailure = "HttpActionFailed";

bool isSameOrigin(const QUrl& first, const QUrl& second)
{
    return first.scheme() == second.scheme() && first.host() == second.host() && first.port() == second.port();
}

class HttpStep : public Step {
public:
    using Step::Step;

    void start() override
    {
        try {
            m_url = chooseUrl();
        } catch (const Error& error) {
            fail(httpFailure, error.message());
            return;
        }
        if (settings().body == HttpBody::None || settings().method == HttpMethod::Get) {
            begin({}, {});
        } else if (settings().body == HttpBody::Content) {
            begin(cargo().content, cargo().contentType.isEmpty() ? "application/octet-stream" : cargo().contentType);
        } else {
            compute<QByteArray>(httpFailure, std::bind_front(printTriggerOutput, cargo()),
                                [this](const QByteArray& json) { begin(json, "application/json"); });
        }
    }

private:
    QUrl chooseUrl() const
    {
        const QString& field = settings().urlFrom;
        const bool isReplyTo = field.compare("ReplyTo", Qt::CaseInsensitive) == 0;
        const QString named = field.isEmpty() ? "" : cargo().valueOf(isReplyTo ? "replyTo" : "property." + field);
        if (named.isEmpty()) {
            if (settings().url.isEmpty()) {
                throw Error(ErrorKind::InvalidArgument, QString("The message has no %1.").arg(field));
            }
            return parseHttpUrl(settings().url);
        }
        try {
            QUrl url = parseHttpUrl(named);
            if (!isHostListed(url, settings().allowedHosts)) {
                throw hostNotListed(url);
            }
            return url;
        } catch (const Error& error) {
            throw error.within(field);
        }
    }

    void begin(const QByteArray& body, const QString& contentType)
    {
        const HttpRequest request = requestTo(m_url, methodName(settings().method).toLatin1(), body, contentType);
        record().input = describe(request);
        call(request);
        scene().progressed();
    }

    void call(HttpRequest request)
    {
        request.timeout = settings().duration;
        new HttpCall(context(), std::move(request), settings(),
                     {[this](const Result<HttpAnswer>& answer) { noteAttempt(outcomeOf(answer)); },
                      std::bind_front(&HttpStep::conclude, this)},
                     this);
    }

    void conclude(const Result<HttpAnswer>& result)
    {
        if (!result.ok()) {
            giveUp(httpFailure, outcomeOf(result),
                   result.error().kind() == ErrorKind::Timeout ? RunStatus::TimedOut : RunStatus::Failed);
            return;
        }
        const HttpAnswer& answer = result.value();
        const QString output = QString("HTTP %1\n\n").arg(answer.status) + excerptOf(answer.body);
        if (!answer.isSuccess()) {
            record().output = output;
            giveUp(httpFailure, outcomeOf(result));
        } else if (answer.status == 202 && !answer.location.isEmpty()) {
            awaitResultAt(answer.location, answer.retryAfter.value_or(20s));
        } else {
            if (settings().useResponse) {
                cargo().content = answer.body;
                cargo().contentType = answer.contentType;
            }
            succeed(output);
        }
    }

    void awaitResultAt(const QUrl& location, Duration pause)
    {
        // The step's headers go with the poll, and may hold credentials.
        if (!isSameOrigin(location, m_url) && !isHostListed(location, settings().allowedHosts)) {
            fail(httpFailure,
                 "The answer was 202 with a Location on a host that is not among the step's allowed hosts.");
            return;
        }
        m_url = location;
        m_nextPoll.set(context().clock().now() + std::clamp<Duration>(pause, 1s, 24h));
    }

    QUrl m_url;
    engine::Alarm m_nextPoll{context().clock(), [this] { call(requestTo(m_url, "GET", {}, {})); }};
};

} // namespace

std::unique_ptr<Step> makeHttpStep(Scene scene)
{
    return std::make_unique<HttpStep>(std::move(scene));
}

} // namespace busbar::flows
