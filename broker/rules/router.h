#pragma once

#include "model/entity.h"

#include <memory>

namespace busbar::rules {

class TopicRules;

/// Refuses what Azure refuses when a rule is created. Throws Error (InvalidArgument).
void validate(const Rule& rule);

/// What the broker knows of a message while rules run: the source of the read-only `sys.` properties.
struct Arrival {
    qint64 sequenceNumber = 1;
    Time enqueuedTime{};
    qint64 size = 0;
    Duration defaultTimeToLive = never;
};

/// A rule that could not be evaluated, in the words its dead letter carries.
struct Failure {
    QString reason; ///< `FilterException` or `RuleActionException`
    QString description;
};

/// One message for one subscription.
struct Copy {
    std::size_t subscription = 0;   ///< An index into the router's subscriptions.
    std::optional<Message> changed; ///< After an action; otherwise the copy is the original.
    std::optional<Failure> failure; ///< If set, the copy goes to the subscription's dead letters.
};

struct Match {
    std::size_t subscription = 0;
    std::size_t rule = 0;
    auto operator<=>(const Match&) const = default;
};

struct Routing {
    std::vector<Copy> copies;   ///< By subscription, then in rule order. A catch-all's copy is among them.
    std::vector<Match> matches; ///< Every rule whose filter was true.
    bool unmatched = false;     ///< No filter was true and no failure left a dead letter.
};

/// One topic's rules, compiled. It applies each subscription's dead-letter option and status, and the topic's
/// catch-all; refusing an unmatched message is left to the caller.
class Router {
public:
    /// Keeps no reference to its arguments. Throws Error for an invalid rule.
    Router(const EntityDescription& topic, std::span<const EntityDescription* const> subscriptions);
    ~Router();

    /// False when every message is routed alike and unchanged, so the caller may pass an empty one.
    bool readsMessages() const;

    Routing route(const Message& message, const Arrival& arrival) const;

    std::shared_ptr<const TopicRules> rules() const; ///< They may outlive the router.

private:
    struct Compiled;
    std::unique_ptr<Compiled> m_compiled;
};

} // namespace busbar::rules
