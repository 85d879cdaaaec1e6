#pragma once

#include "flows/definition.h"

namespace busbar::flows {

/// A message trigger: takes messages while its flow has room, and never gives up on a source that it cannot reach.
class Listener : public QObject {
public:
    struct Events {
        std::function<qint64()> room; ///< How many more messages the flow takes now.
        std::function<void(const ReceivedMessage&)> delivered;
    };

    Listener(std::shared_ptr<Definition> definition, Events events);
    ~Listener() override;

    /// Asks for more messages soon, if there is room and it is not resting.
    void proceed();

    void restFor(Duration duration);

    /// Ends a rest, a wait to retry, or a stop.
    void pollNow();

    const QString& problem() const { return m_problem; }

private:
    void ask();
    void take(const Result<Endpoint::Messages>& messages);
    void retryLater(const Error& error);
    void setProblem(const QString& problem);

    std::shared_ptr<Definition> m_definition;
    const FlowStep& m_trigger;
    std::shared_ptr<Endpoint> m_endpoint;
    Events m_events;
    engine::Alarm m_endOfRest;
    bool m_isAsking = false;
    bool m_isResting = false;
    int m_failuresInARow = 0;
    QString m_problem;
};

} // namespace busbar::flows
