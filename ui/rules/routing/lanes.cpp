#include "ui/rules/routing/lanes.h"

#include "ui/rules/editor/conversion.h"
#include "ui/widgets/helpers.h"

namespace busbar::ui {

Lanes::Lanes(const Catalog& catalog, bool counted, QObject* parent)
    : QAbstractListModel(parent), m_catalog(catalog), m_counted(counted)
{
}

void Lanes::reset(const rules::TopicRules& topic, rules::TopicExplanation outcome)
{
    beginResetModel();
    m_topic = topic;
    m_outcome = std::move(outcome);
    m_all.clear();
    for (std::size_t subscription = 0; subscription < topic.subscriptions().size(); ++subscription) {
        if (subscription == topic.catchAll()) {
            continue;
        }
        const auto& rules = topic.subscriptions()[subscription].rules;
        if (rules.empty()) {
            m_all.push_back({Lane::Kind::NoRules, subscription});
        }
        for (std::size_t rule = 0; rule < rules.size(); ++rule) {
            m_all.push_back({Lane::Kind::Rule, subscription, rule, filterSummary(rules[rule]->rule().filter), rule == 0,
                             rule + 1 == rules.size()});
        }
    }
    m_all.push_back({Lane::Kind::Unmatched, topic.catchAll()});
    m_hasForwards = std::ranges::any_of(m_all, [this](const Lane& lane) { return !forwardOf(lane).target.isEmpty(); });
    m_shown = narrowed();
    endResetModel();
    refresh();
}

void Lanes::narrow(const QString& search, bool onlyReached)
{
    m_search = search.trimmed();
    m_onlyReached = onlyReached;
    refresh();
}

void Lanes::setOutcome(rules::TopicExplanation outcome)
{
    m_outcome = std::move(outcome);
    refresh();
}

void Lanes::refresh()
{
    if (std::vector<Lane> lanes = narrowed(); lanes != m_shown) {
        beginResetModel();
        m_shown = std::move(lanes);
        endResetModel();
    }
    m_lastLit.reset();
    for (int row = 0; row < rowCount(); ++row) {
        if (isLit(at(row))) {
            m_lastLit = row;
        }
    }
}

std::vector<Lane> Lanes::narrowed() const
{
    const auto isFound = [this](const Lane& lane) {
        return m_search.isEmpty() || (nameOf(lane) + '\n' + lane.filter).contains(m_search, Qt::CaseInsensitive);
    };
    std::vector<Lane> kept;
    for (auto begin = m_all.begin(); begin != m_all.end();) {
        const auto end = std::find_if(begin, m_all.end(), std::mem_fn(&Lane::last)) + 1;
        const bool reached = !m_onlyReached || std::any_of(begin, end, std::bind_front(&Lanes::isLit, this));
        if (reached && std::any_of(begin, end, isFound)) {
            kept.insert(kept.end(), begin, end);
        }
        begin = end;
    }
    return kept;
}

rules::Verdict Lanes::verdictOf(const Lane& lane) const
{
    if (lane.kind == Lane::Kind::Rule) {
        return outcomeOf(*lane.subscription).verdicts.at(lane.rule);
    }
    return lane.kind == Lane::Kind::Unmatched && m_outcome.routing.unmatched ? rules::Verdict::True
                                                                             : rules::Verdict::False;
}

bool Lanes::isLit(const Lane& lane) const
{
    const rules::Verdict verdict = verdictOf(lane);
    return verdict == rules::Verdict::True || verdict == rules::Verdict::Error;
}

const rules::SubscriptionOutcome& Lanes::outcomeOf(std::size_t subscription) const
{
    return m_outcome.subscriptions.at(subscription);
}

Forward Lanes::forwardOf(const Lane& lane) const
{
    const EntityInfo* info = subscriptionInfo(lane);
    if (!info) {
        return {};
    }
    const EntitySettings& settings = info->description.settings;
    const rules::SubscriptionOutcome& outcome = outcomeOf(*lane.subscription);
    const bool onlyDeadLettered = outcome.deadLettered > 0 && outcome.delivered == 0;
    if (!settings.forwardDeadLetteredMessagesTo.isEmpty() && (settings.forwardTo.isEmpty() || onlyDeadLettered)) {
        return {settings.forwardDeadLetteredMessagesTo, true, outcome.deadLettered > 0};
    }
    return {settings.forwardTo, false, outcome.delivered > 0};
}

const EntityInfo* Lanes::topicInfo() const
{
    return m_catalog.find({m_topic.name()});
}

const EntityInfo* Lanes::subscriptionInfo(const Lane& lane) const
{
    return lane.subscription ? m_catalog.find({m_topic.name(), m_topic.subscriptions()[*lane.subscription].name})
                             : nullptr;
}

const EntityInfo* Lanes::forwardInfo(const QString& target) const
{
    return m_catalog.find(Address::parse(target));
}

int Lanes::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_shown.size());
}

QVariant Lanes::data(const QModelIndex& index, int role) const
{
    const Lane& lane = at(index.row());
    if (role == Qt::DisplayRole) {
        return nameOf(lane);
    }
    if (role == Qt::AccessibleDescriptionRole) {
        return lane.filter + ": " + rules::verdictName(verdictOf(lane));
    }
    if (role != Qt::ToolTipRole) {
        return {};
    }
    QStringList lines{nameOf(lane), lane.filter};
    if (lane.kind == Lane::Kind::Rule) {
        lines.append(m_topic.rule({*lane.subscription, lane.rule}).rule().action.value_or(SqlExpression()).text);
    }
    if (const EntityInfo* info = subscriptionInfo(lane)) {
        lines.append(countOf(info->counts.active, "message") + ", " + countOf(info->counts.deadLetters, "dead letter"));
    }
    lines.append(tr("Double-click to open"));
    lines.removeAll(QString());
    return plainToolTip(lines.join('\n'));
}

QString Lanes::nameOf(const Lane& lane) const
{
    QStringList names;
    if (lane.subscription) {
        names.append(m_topic.subscriptions()[*lane.subscription].name);
    }
    if (lane.kind == Lane::Kind::Rule) {
        names.append(m_topic.rule({*lane.subscription, lane.rule}).name());
    } else {
        names.append(lane.kind == Lane::Kind::Unmatched ? tr("unmatched") : tr("no rules"));
    }
    return names.join(" › ");
}

} // namespace busbar::ui
