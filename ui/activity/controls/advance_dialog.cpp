#include "ui/activity/controls/advance_dialog.h"

#include "client/diagnostics.h"
#include "ui/activity/poller.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/format.h"
#include "ui/widgets/helpers.h"

#include <QLineEdit>
#include <QPushButton>
#include <QToolButton>

namespace busbar::ui {
namespace {

std::vector<TextTable::Cell> expiryCells(const Expiries& expiries)
{
    QStringList parts;
    if (expiries.deletedAsIdle) {
        parts.append(AdvanceDialog::tr("deleted as idle, with all it holds"));
    }
    for (const auto& [count, noun, fate] : {std::tuple{expiries.expiredAndDropped, "message", "dropped"},
                                            {expiries.expiredAndDeadLettered, "message", "dead-lettered"},
                                            {expiries.scheduledDue, "scheduled message", "due"},
                                            {expiries.locks, "lock", "lost"},
                                            {expiries.sessionLocks, "session lock", "lost"}}) {
        if (count > 0) {
            parts.append(countOf(count, noun) + ' ' + fate);
        }
    }
    const bool loses = expiries.deletedAsIdle || expiries.expiredAndDropped > 0;
    return {{shortName(expiries.entity)}, {parts.join(", "), loses ? std::optional(State::Error) : std::nullopt}};
}

} // namespace

AdvanceDialog::AdvanceDialog(client::Namespace& broker, QWidget* parent)
    : FormDialog(tr("Advance the clock"), tr("Advance"), parent), m_broker(broker),
      m_amount(named(new QLineEdit("1 min"), "advanceBy", tr("Advance by"))),
      m_effects(new RowTable<Expiries>("expiries", tr("What would expire"),
                                       {{tr("Entity"), 30}, {tr("What would happen")}}, expiryCells)),
      m_banner(new Banner), m_poller(new Poller(this, std::chrono::seconds(2), [this] { preview(); }))
{
    auto* amounts = new QWidget;
    auto* row = tightLayout<QHBoxLayout>(amounts);
    row->setSpacing(6);
    row->addWidget(plainLabel(m_amount->accessibleName()));
    row->addWidget(m_amount, 1);
    for (const QString preset : {"1 min", "10 min", "1 h", "1 d", "14 d", "90 d"}) {
        auto* button = new QToolButton;
        button->setText(preset);
        button->setMinimumSize(fontMetrics().horizontalAdvance("10 min") + 16, m_amount->sizeHint().height());
        row->addWidget(button);
        connect(button, &QToolButton::clicked, this, [this, preset] { m_amount->setText(preset); });
    }
    m_effects->setFrameShape(QFrame::StyledPanel);
    m_banner->setObjectName("advanceBanner");

    addSentence(tr("Locks, schedules and messages become that much older at once. This cannot be undone."));
    addContent(amounts);
    addContent(m_effects, 1);
    addContent(m_banner);
    resize(fontMetrics().averageCharWidth() * 115, fontMetrics().height() * 22);
    m_amount->setFocus();
    m_amount->selectAll();
    connect(m_amount, &QLineEdit::textChanged, this, &AdvanceDialog::takeAmount);
    takeAmount();
}

void AdvanceDialog::takeAmount()
{
    acceptButton().setEnabled(false);
    m_effects->clear();
    m_effects->setPlaceholderText(tr("Looking…"));
    m_poller->restart();
}

void AdvanceDialog::preview()
{
    const auto show = [this](const Result<std::vector<Expiries>>& result) {
        m_effects->setRows(result.ok() ? result.value() : std::vector<Expiries>(), &Expiries::entity);
        m_effects->setPlaceholderText(result.ok() ? tr("Nothing would expire or fall due.") : result.error().message());
        acceptButton().setEnabled(result.ok() && !m_advancing);
    };
    try {
        m_broker.diagnostics()->previewAdvance(parseDuration(m_amount->text()),
                                               m_poller->reply<std::vector<Expiries>>(show));
    } catch (const Error& error) {
        show(error);
    }
}

void AdvanceDialog::accept()
{
    const Duration amount = parseDuration(m_amount->text());
    m_advancing = true;
    acceptButton().setEnabled(false);
    m_broker.advanceClock(amount, {this, [this, amount](const Result<Duration>& result) {
                                       m_advancing = false;
                                       if (result.ok()) {
                                           FormDialog::accept();
                                           emit advanced(amount);
                                       } else {
                                           m_banner->showError(result.error());
                                       }
                                   }});
}

} // namespace busbar::ui
