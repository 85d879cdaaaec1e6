#pragma once

#include "flows/context.h"
#include "flows/retries.h"

namespace busbar::flows {

/// A request that is repeated after a timeout, 408, 429 or 5xx. Each attempt waits until the broker's state is on
/// disk. It deletes itself after its last answer; deleting it earlier ends it.
class HttpCall : public QObject {
public:
    struct Events {
        std::function<void(const Result<HttpAnswer>&)> attempted; ///< May be empty.
        std::function<void(const Result<HttpAnswer>&)> ended;
    };

    /// Makes its first attempt from the event loop.
    HttpCall(Context& context, HttpRequest request, const FlowStep& step, Events events, QObject* parent);

    /// Lets a request that has left get its answer, which nobody hears, and makes no other.
    void detach();

private:
    void attempt();
    void takeAnswer(const Result<HttpAnswer>& answer);

    Context& m_context;
    HttpRequest m_request;
    std::optional<Retries> m_retries;
    Events m_events;
    bool m_isAttempting = false;
};

QString outcomeOf(const Result<HttpAnswer>& answer); ///< `HTTP 503.`, or why there was no answer.

inline bool isSuccess(const Result<HttpAnswer>& answer)
{
    return answer.ok() && answer.value().isSuccess();
}

} // namespace busbar::flows
