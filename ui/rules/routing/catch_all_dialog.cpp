#include "ui/rules/routing/catch_all_dialog.h"

#include "ui/rules/draft.h"
#include "ui/rules/editor/rule_text.h"
#include "ui/rules/workbench.h"
#include "ui/widgets/availability.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/helpers.h"

#include <QComboBox>
#include <QPushButton>

namespace busbar::ui {
namespace {

/// The subscription that already has a generated rule, or a name for a new one.
QString likelyCatchAll(const rules::TopicRules& topic)
{
    for (const rules::SubscriptionRules& subscription : topic.subscriptions()) {
        if (subscription.rules.size() == 1 && subscription.rules.front()->name() == catchAllRuleName) {
            return subscription.name;
        }
    }
    return "unrouted";
}

} // namespace

CatchAllDialog::CatchAllDialog(client::Namespace& broker, Catalog& catalog, const Workbench& workbench, QWidget* parent)
    : FormDialog(tr("Generate the catch-all rule"), {}, parent), m_broker(broker), m_catalog(catalog),
      m_topic(workbench.savedRules()), m_banner(new Banner),
      m_name(named(new QComboBox, "catchAllSubscription", tr("Subscription"))),
      m_filter(named(new RuleText(rules::Language::Filter, workbench.vocabulary()), "catchAllFilter", tr("Filter"))),
      m_effect(named(plainLabel(), "catchAllEffect", {}))
{
    m_name->setEditable(true);
    m_name->setCompleter(nullptr); // It would turn a new name into a longer one that exists.
    m_name->setInsertPolicy(QComboBox::NoInsert);
    for (const rules::SubscriptionRules& existing : m_topic.subscriptions()) {
        m_name->addItem(existing.name);
    }
    m_name->setEditText(likelyCatchAll(m_topic));
    m_filter->setReadOnly(true);
    m_filter->setMinimumLines(4);
    m_effect->setWordWrap(true);

    addSentence(tr("Azure drops a message that no subscription matches. This rule takes exactly those, including "
                   "messages that lack a property. Generate it again when the other rules change."));
    addContent(headingLabel(tr("Subscription, new or existing")));
    addContent(m_name);
    addContent(m_filter);
    addContent(m_banner);
    addContent(m_effect, 1);
    connect(m_name, &QComboBox::editTextChanged, this, &CatchAllDialog::generate);
    generate();
}

void CatchAllDialog::accept()
{
    const std::vector<Rule> rules{{catchAllRuleName.toString(), m_generated.filter.value()}};
    const Reply<EntityInfo> reply{this, [this](const Result<EntityInfo>& result) {
                                      if (result.ok()) {
                                          m_catalog.record(result.value());
                                          FormDialog::accept();
                                      } else {
                                          m_banner->showError(result.error());
                                          acceptButton().setEnabled(m_generated.filter.has_value());
                                      }
                                  }};
    acceptButton().setEnabled(false);
    if (m_catalog.find(subscription())) {
        m_broker.setRules(subscription(), rules, reply);
    } else {
        m_broker.create({EntityKind::Subscription, subscription(), {}, rules}, reply);
    }
}

Address CatchAllDialog::subscription() const
{
    return {m_topic.name(), m_name->currentText().trimmed()};
}

void CatchAllDialog::generate()
{
    const QString name = subscription().subscription;
    m_generated = rules::generateCatchAll(m_topic, name);
    m_filter->setText(m_generated.filter.value_or(SqlExpression()).text);
    if (m_generated.filter) {
        m_banner->dismiss();
    } else {
        m_banner->showMessage(State::Warning, m_generated.obstacle);
    }

    const std::optional<std::size_t> existing = m_topic.indexOf(name);
    QStringList replaced;
    for (const auto& rule : existing ? m_topic.subscriptions()[*existing].rules : rules::SubscriptionRules().rules) {
        replaced.append(rule->name());
    }
    m_effect->setText(replaced.isEmpty()
                          ? QString()
                          : tr("It replaces these rules of %1: %2").arg(name, replaced.join(", ").left(400)));
    acceptButton().setText(existing ? tr("Replace its rules") : tr("Create the subscription"));
    allow(&acceptButton(), m_generated.filter && !name.isEmpty(), m_broker.whyNot(client::Capability::Write));
}

} // namespace busbar::ui
