#include "ui/rules/draft_check.h"

#include "rules/lint.h"
#include "ui/rules/finding_list.h"

namespace busbar::ui {

DraftCheck::DraftCheck(const Workbench& workbench, const rules::TopicRules& draft, QObject* parent)
    : QObject(parent), m_workbench(workbench), m_draft(draft)
{
    m_pause.setSingleShot(true);
    m_pause.setInterval(std::chrono::milliseconds(300));
    connect(&m_pause, &QTimer::timeout, this, &DraftCheck::startReview);
}

void DraftCheck::start(std::size_t subscription, const QString& edited, const QString& unfinished)
{
    m_subscription = subscription;
    m_edited = edited;
    m_unfinished = unfinished;
    m_reviewing.cancel();
    m_reviewed.clear(); // Their fixes are for the text as it was.
    m_pause.start();
    lint();
}

void DraftCheck::takeTraffic()
{
    lint();
    if (!m_pause.isActive()) {
        startReview();
    }
}

std::vector<rules::Finding> DraftCheck::findings() const
{
    return combined(m_linted, m_reviewed);
}

std::optional<rules::Finding> DraftCheck::refusal() const
{
    const auto first = std::ranges::find(m_linted, rules::Severity::Error, &rules::Finding::severity);
    return first == m_linted.end() ? std::nullopt : std::optional(*first);
}

void DraftCheck::lint()
{
    const rules::SubscriptionRules& subscription = m_draft.subscriptions().at(m_subscription);
    m_linted = rules::lint(m_draft, m_subscription, m_workbench.vocabulary());
    if (!m_unfinished.isEmpty()) { // The form says better what is wrong than the parser can from the text.
        std::erase_if(m_linted, [this](const rules::Finding& finding) {
            return finding.rule == m_edited && finding.severity == rules::Severity::Error;
        });
        m_linted.insert(m_linted.begin(),
                        {"unfinished", rules::Severity::Error, m_unfinished, subscription.name, m_edited});
    }

    EntityDescription names{EntityKind::Subscription, {m_draft.name(), subscription.name}};
    for (const auto& rule : subscription.rules) {
        names.rules.push_back({rule->name()});
    }
    try {
        validate(names);
    } catch (const Error& error) {
        m_linted.push_back({"name", rules::Severity::Error, error.message(), subscription.name});
    }
    emit findingsChanged();
}

void DraftCheck::startReview()
{
    if (m_workbench.savedRules().name() != m_draft.name() ||
        m_workbench.savedRules().subscriptions().size() != m_draft.subscriptions().size()) {
        return; // The user has moved on during the pause.
    }
    if (refusal()) {
        emit reviewSkipped();
        return;
    }
    m_reviewing.start([saved = m_workbench.savedRules(), draft = m_draft, subscription = m_subscription,
                       traffic = m_workbench.traffic(),
                       tests = m_workbench.tests()] { return review(saved, draft, subscription, traffic, tests); },
                      [this](const Review& result) {
                          m_reviewed = result.findings;
                          emit findingsChanged();
                          emit reviewed(result);
                      });
}

} // namespace busbar::ui
