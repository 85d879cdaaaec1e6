#include "flows/http_call.h"

namespace busbar::flows {

HttpCall::HttpCall(Context& context, HttpRequest request, const FlowStep& step, Events events, QObject* parent)
    : QObject(parent), m_context(context), m_request(std::move(request)),
      m_retries(std::in_place, context.clock(), step, [this] { attempt(); }), m_events(std::move(events))
{
    QMetaObject::invokeMethod(this, &HttpCall::attempt, Qt::QueuedConnection);
}

void HttpCall::detach()
{
    m_retries.reset();
    setParent(&m_context.background);
    if (!m_isAttempting) {
        deleteLater();
    }
}

void HttpCall::attempt()
{
    if (!m_retries) {
        return;
    }
    m_isAttempting = true;
    m_context.engine.whenDurable({this, [this](const Result<>& durable) {
                                      if (!durable.ok()) {
                                          takeAnswer(durable.error());
                                          return;
                                      }
                                      m_context.network.fetch(m_request, m_context.clock(), this,
                                                              {this, std::bind_front(&HttpCall::takeAnswer, this)});
                                  }});
}

void HttpCall::takeAnswer(const Result<HttpAnswer>& answer)
{
    m_isAttempting = false;
    if (!m_retries) {
        deleteLater();
        return;
    }
    if (m_events.attempted) {
        m_events.attempted(answer);
    }
    const bool deservesRetry = answer.ok()
                                   ? answer.value().isTransient()
                                   : isTransient(answer.error()) && answer.error().kind() != ErrorKind::Unreachable;
    if (!deservesRetry || !m_retries->tryAgain()) {
        deleteLater();
        m_events.ended(answer);
    }
}

QString outcomeOf(const Result<HttpAnswer>& answer)
{
    return answer.ok() ? QString("HTTP %1.").arg(answer.value().status) : answer.error().message();
}

} // namespace busbar::flows
