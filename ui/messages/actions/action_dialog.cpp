#include "ui/messages/actions/action_dialog.h"

#include "client/message_tools.h"
#include "ui/messages/actions/action_text.h"
#include "ui/messages/compose/target_box.h"
#include "ui/messages/message_text.h"
#include "ui/widgets/format.h"
#include "ui/widgets/helpers.h"
#include "ui/widgets/note.h"

#include <QCheckBox>
#include <QDialogButtonBox>
#include <QLineEdit>
#include <QPushButton>

namespace busbar::ui {
namespace {

QString consequenceOf(ActionKind kind)
{
    switch (kind) {
    case ActionKind::Delete:
        return ActionDialog::tr("This cannot be undone.");
    case ActionKind::CancelSchedule:
        return ActionDialog::tr("A withdrawn message is never delivered. This cannot be undone.");
    case ActionKind::Move:
    case ActionKind::Copy:
        return ActionDialog::tr("A topic runs its rules. A message that would reach nobody, or be dropped as a "
                                "duplicate, stays here.");
    case ActionKind::Resubmit:
        return ActionDialog::tr("They go back there only. Rules and duplicate detection do not run again.");
    case ActionKind::DeadLetter:
        return ActionDialog::tr("A dead letter can be resubmitted later.");
    default:
        return {};
    }
}

} // namespace

QString describeScope(const Address& source, std::optional<qint64> count)
{
    return count ? countOf(*count, nounFor(source)) : QString("all matching %1s").arg(nounFor(source));
}

ActionDialog::ActionDialog(client::Namespace& broker, const Catalog& catalog, const ActionScope& scope, ActionKind kind,
                           QWidget* parent)
    : FormDialog(wordsFor(kind).verb, wordsFor(kind).verb, parent), m_broker(broker), m_scope(scope),
      m_request{scope.selection, {kind}}, m_question(headingLabel())
{
    m_question->setObjectName("question");
    m_question->setWordWrap(true);
    addContent(m_question);
    addSentence(consequenceOf(kind));
    showQuestion(scope.count);
    if (kind == ActionKind::Move || kind == ActionKind::Copy) {
        askForTarget(catalog);
    } else if (kind == ActionKind::DeadLetter) {
        askForReason();
    }
    connect(this, &QDialog::accepted, this, [this] { emit confirmed(m_request); });
}

void ActionDialog::showQuestion(std::optional<qint64> count)
{
    const ActionKind kind = m_request.action.kind;
    m_question->setText(tr("%1 %2 %3 %4?")
                            .arg(wordsFor(kind).verb, describeScope(m_scope.source, count),
                                 kind == ActionKind::Resubmit ? tr("to") : tr("from"), shortName(m_scope.source)));
    acceptButton().setEnabled(count != 0);
}

void ActionDialog::askForTarget(const Catalog& catalog)
{
    auto* targets = new TargetBox(EntityKind::Queue | EntityKind::Topic | EntityKind::Subscription);
    auto* newId = new QCheckBox(tr("Give each a new message id"));
    newId->setObjectName("newMessageId");
    addContent(plainLabel(tr("To")));
    addContent(targets);
    addContent(newId);
    connect(targets, &QComboBox::currentIndexChanged, this,
            [this, targets] { m_request.action.target = targets->target(); });
    connect(newId, &QCheckBox::toggled, this, [this](bool on) { m_request.action.newMessageId = on; });
    targets->list(catalog.entities(), {});
}

void ActionDialog::askForReason()
{
    const auto ask = [this](const QString& name, const QString& label, QString& text) {
        auto* field = named(new QLineEdit(text), name, label);
        addContent(plainLabel(label));
        addContent(field);
        field->selectAll();
        connect(field, &QLineEdit::textChanged, this, [&text](const QString& typed) { text = typed; });
    };
    m_request.action.reason = "DeadLetteredByHand";
    ask("reason", tr("Reason"), m_request.action.reason);
    ask("description", tr("Description"), m_request.action.description);
}

void ActionDialog::offerStates(StateCounts counts)
{
    m_offersStates = true;
    const auto choose = [this, counts](ShownState state, bool chosen) mutable {
        std::vector<ShownState>& states = m_request.selection.states;
        std::erase(states, state);
        if (chosen) {
            states.push_back(state);
        }
        m_request.action.breakLocks = std::ranges::count(states, ShownState::Locked) > 0;
        qint64 count = 0;
        for (const ShownState each : states) {
            count += counts[each];
        }
        showQuestion(count);
    };
    for (const ShownState state :
         {ShownState::Active, ShownState::Deferred, ShownState::Scheduled, ShownState::Locked}) {
        if (state == ShownState::Locked && !m_broker.whyNot(client::Capability::LockedState).isEmpty()) {
            continue;
        }
        const QString label = state == ShownState::Locked ? tr("Locked by a receiver") : stateName(state);
        auto* box = new QCheckBox(QString("%1 (%2)").arg(label, formatCount(counts[state])));
        box->setObjectName("purge" + stateName(state));
        addContent(box);
        connect(box, &QCheckBox::toggled, this, std::bind_front(choose, state));
        box->setChecked(state != ShownState::Locked);
    }
}

void ActionDialog::open()
{
    if (m_scope.mayBeLocked && !m_offersStates && m_request.action.kind != ActionKind::Copy) {
        auto* locks = new QCheckBox(tr("Also those that a receiver has locked; it loses the lock"));
        locks->setObjectName("breakLocks");
        addContent(locks);
        connect(locks, &QCheckBox::toggled, this, [this](bool on) { m_request.action.breakLocks = on; });
    }
    if (const QString warning = m_broker.messageTools().lockWarning(m_scope.source, m_request); !warning.isEmpty()) {
        Banner* note = newNote("lockWarning");
        addContent(note);
        note->showMessage(State::Warning, warning);
    }
    if (const ActionKind kind = m_request.action.kind;
        kind == ActionKind::Delete || kind == ActionKind::CancelSchedule) {
        acceptButton().setAutoDefault(false);
        QPushButton* cancel = findChild<QDialogButtonBox*>()->button(QDialogButtonBox::Cancel);
        cancel->setDefault(true);
        cancel->setFocus();
    }
    const int width = sizeHint().width();
    resize(width, heightForWidth(width));
    FormDialog::open();
}

} // namespace busbar::ui
