#include "flows/steps/step.h"

#include "model/flow_fields.h"
#include "model/flow_placeholders.h"
#include "model/http_record.h"

namespace busbar::flows {
namespace {

/// More than any retry policy makes. Steps that poll or never give up keep their latest.
constexpr std::size_t mostAttemptsKept = 100;

} // namespace

void Step::succeed(const QString& output) const
{
    record().output = output;
    m_scene.ended({});
}

void Step::fail(const QString& reason, const QString& error) const
{
    m_scene.ended({RunStatus::Failed, reason, error});
}

void Step::giveUp(const QString& reason, const QString& error, RunStatus status) const
{
    m_scene.ended({status, reason, error + QString(" Attempts: %1.").arg(record().attempts.size())});
}

void Step::noteAttempt(const QString& outcome) const
{
    std::vector<StepAttempt>& attempts = record().attempts;
    if (attempts.size() == mostAttemptsKept) {
        attempts.erase(attempts.begin());
    }
    attempts.push_back({context().clock().now(), excerptOf(outcome.toUtf8())});
    m_scene.progressed();
}

QString Step::expand(const QString& text, const QString& content, const std::function<QString(QString)>& escape) const
{
    return expandPlaceholders(text, [&](const QString& name) {
        if (name == callbackPlaceholder) {
            const QString& origin = settings().callbackOrigin;
            return m_scene.callbackUrl(origin.isEmpty() ? context().origin : QUrl(origin)).toString(QUrl::FullyEncoded);
        }
        if (name == "runId") {
            return m_scene.runId;
        }
        return escape(name == "content" ? content : cargo().valueOf(name));
    });
}

HttpRequest Step::requestTo(const QUrl& url, const QByteArray& method, QByteArray body,
                            const QString& contentType) const
{
    HttpRequest request{method, url, {}, std::move(body)};
    if (!contentType.isEmpty()) {
        request.headers.emplace_back("Content-Type", contentType);
    }
    request.headers.emplace_back(runProperty.toString(), m_scene.runId);
    request.headers.emplace_back("x-ms-client-tracking-id", m_scene.runId);
    request.headers.emplace_back("x-ms-workflow-operation-name", settings().name);
    for (const auto& header : parseHeaderLines(settings().headers)) {
        std::erase_if(request.headers,
                      [&](const auto& ours) { return ours.first.compare(header.first, Qt::CaseInsensitive) == 0; });
        request.headers.push_back(header);
    }
    return request;
}

QString describe(const HttpRequest& request)
{
    QString head = QString::fromLatin1(request.method) + ' ' + withoutSecrets(request.url.toString(QUrl::FullyEncoded));
    for (const auto& [name, value] : request.headers) {
        head += '\n' + name + ": " + headerWithoutSecrets(name, value);
    }
    return excerptOf(head.toUtf8()) + "\n\n" + excerptOf(request.body);
}

Error hostNotListed(const QUrl& url)
{
    return {ErrorKind::NotAllowed,
            QString("The message names the host %1, which is not among the step's allowed hosts.")
                .arg(url.adjusted(QUrl::RemoveUserInfo).authority(QUrl::FullyEncoded))};
}

std::unique_ptr<Step> makeStep(Scene scene)
{
    static const std::map<StepKind, std::unique_ptr<Step> (*)(Scene)> makers{
        {StepKind::Message, makeTriggerStep}, {StepKind::Request, makeTriggerStep}, {StepKind::Delay, makeDelayStep},
        {StepKind::Http, makeHttpStep},       {StepKind::Webhook, makeWebhookStep}, {StepKind::Unpack, makeUnpackStep},
        {StepKind::Send, makeSendStep},       {StepKind::Publish, makePublishStep}, {StepKind::Notify, makeNotifyStep},
    };
    const auto make = makers.at(scene.settings.kind);
    return make(std::move(scene));
}

} // namespace busbar::flows
