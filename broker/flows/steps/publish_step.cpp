#include "flows/retries.h"
#include "flows/steps/step.h"
#include "model/loose_json.h"

namespace busbar::flows {
namespace {

/// Turns `{"Content": anything, "Context": {...}}` into a Publish request, whose Content is in Base64.
QByteArray publishRequestOf(const QByteArray& content)
{
    Json json = parseJson(content);
    const Json* given = json.is_object() ? findMember(json, QLatin1String("Content")) : nullptr;
    if (!given) {
        throw Error(ErrorKind::InvalidArgument, "The content must be a JSON object with the member 'Content'.");
    }
    for (Json& member : json) {
        if (&member == given) {
            member = memberText(member).toUtf8().toBase64().toStdString();
        }
    }
    return printJson(json);
}

class PublishStep : public Step {
public:
    using Step::Step;

    void start() override
    {
        record().input = excerptOf(cargo().content);
        compute<QByteArray>("InvalidContent", std::bind_front(publishRequestOf, cargo().content),
                            [this](const QByteArray& request) {
                                m_request = request;
                                attempt();
                            });
    }

private:
    void attempt()
    {
        context().publish(m_request, scene().runId, {this, std::bind_front(&PublishStep::conclude, this)});
    }

    void conclude(const Result<>& published)
    {
        noteAttempt(published.ok() ? "Published." : published.error().message());
        if (published.ok()) {
            succeed(excerptOf(m_request));
        } else if (!isTransient(published.error()) || !m_retries.tryAgain()) {
            giveUp("PublishFailed", published.error().message());
        }
    }

    QByteArray m_request;
    Retries m_retries{context().clock(), settings(), [this] { attempt(); }};
};

} // namespace

std::unique_ptr<Step> makePublishStep(Scene scene)
{
    return std::make_unique<PublishStep>(std::move(scene));
}

} // namespace busbar::flows
