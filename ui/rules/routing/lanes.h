#pragma once

#include "rules/explain.h"
#include "ui/entities/catalog.h"

#include <QAbstractListModel>

namespace busbar::ui {

/// One line of the routing diagram: a rule and, on a subscription's first lane, where its messages go.
struct Lane {
    enum class Kind : quint8 {
        Rule,
        NoRules,   ///< A subscription that receives nothing.
        Unmatched, ///< What no rule takes. It leads to the topic's catch-all subscription, if there is one.
    };

    Kind kind = Kind::Rule;
    std::optional<std::size_t> subscription;
    std::size_t rule = 0;
    QString filter;
    bool first = true; ///< Of its subscription.
    bool last = true;

    bool operator==(const Lane&) const = default;
};

/// Where a subscription passes its messages on.
struct Forward {
    QString target; ///< Empty if it keeps them.
    bool ofDeadLetters = false;
    bool taken = false; ///< By the test message.
};

/// The lanes of a topic's routing diagram, with the test message's way through them.
class Lanes : public QAbstractListModel {
    Q_OBJECT

public:
    /// `counted`: the broker counts what each rule matches.
    Lanes(const Catalog& catalog, bool counted, QObject* parent = nullptr);

    void reset(const rules::TopicRules& topic, rules::TopicExplanation outcome);

    /// Keeps the subscriptions whose names or rules contain `search` and, if asked, that the test message reaches.
    void narrow(const QString& search, bool onlyReached);
    void setOutcome(rules::TopicExplanation outcome);

    const Lane& at(int row) const { return m_shown.at(row); }
    const rules::TopicRules& topic() const { return m_topic; }
    std::size_t laneCount() const { return m_all.size(); } ///< Shown or not.
    bool isCounted() const { return m_counted; }
    bool hasForwards() const { return m_hasForwards; }

    rules::Verdict verdictOf(const Lane& lane) const;

    /// Whether the test message travels along the lane, if only to be dead-lettered.
    bool isLit(const Lane& lane) const;
    std::optional<int> lastLitRow() const { return m_lastLit; }
    const rules::TopicExplanation& outcome() const { return m_outcome; }
    const rules::SubscriptionOutcome& outcomeOf(std::size_t subscription) const;

    /// With both kinds of forward, the one that the test message takes.
    Forward forwardOf(const Lane& lane) const;

    /// Live, from the catalog. Null if it is gone.
    const EntityInfo* topicInfo() const;
    const EntityInfo* subscriptionInfo(const Lane& lane) const;
    const EntityInfo* forwardInfo(const QString& target) const;

    int rowCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;

private:
    std::vector<Lane> narrowed() const;
    void refresh();
    QString nameOf(const Lane& lane) const;

    const Catalog& m_catalog;
    bool m_counted;
    rules::TopicRules m_topic;
    std::vector<Lane> m_all;
    std::vector<Lane> m_shown;
    rules::TopicExplanation m_outcome;
    QString m_search;
    bool m_onlyReached = false;
    bool m_hasForwards = false;
    std::optional<int> m_lastLit;
};

} // namespace busbar::ui
