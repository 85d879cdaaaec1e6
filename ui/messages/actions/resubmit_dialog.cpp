#include "ui/messages/actions/resubmit_dialog.h"

#include "client/message_tools.h"
#include "ui/messages/actions/action_text.h"
#include "ui/messages/compose/target_box.h"
#include "ui/widgets/helpers.h"
#include "ui/widgets/note.h"

#include <QCheckBox>
#include <QPushButton>
#include <QRadioButton>

namespace busbar::ui {

ResubmitDialog::ResubmitDialog(client::Namespace& broker, const Address& source, const QString& title, QWidget* parent)
    : FormDialog(title, tr("Resubmit"), parent), m_broker(broker), m_source(source),
      m_throughTopic(new QRadioButton(withoutMnemonics(tr("Through the topic %1").arg(source.name)))),
      m_onward(new TargetBox), m_newId(new QCheckBox(tr("With a new message id"))), m_warning(newNote("lockWarning")),
      m_forecast(newNote("forecast"))
{
    m_pause.setSingleShot(true);
    connect(&m_pause, &QTimer::timeout, this, &ResubmitDialog::forecast);
}

ResubmitDialog::~ResubmitDialog() = default;

void ResubmitDialog::addWayBack(const Catalog& catalog)
{
    auto* direct = new QRadioButton(withoutMnemonics(tr("Back on %1 only").arg(m_source.subscription)));
    direct->setObjectName("direct");
    m_throughTopic->setObjectName("throughTopic");
    m_throughTopic->setToolTip(tr("Rules and duplicate detection run again, so other subscriptions may get it too."));
    m_newId->setObjectName("newMessageId");

    QLabel* onTo = plainLabel(tr("Send on to"));
    auto* ways = new QWidget;
    auto* row = tightLayout<QHBoxLayout>(ways);
    row->setSpacing(18);
    row->addWidget(direct);
    row->addWidget(m_throughTopic);
    row->addWidget(onTo);
    row->addWidget(m_onward, 1);
    row->addStretch(1);
    row->addWidget(m_newId);
    addContent(ways);
    addContent(m_forecast);
    addContent(m_warning);

    const QString whyNotDirect = m_broker.whyNot(client::Capability::DirectResubmit);
    const bool hasTopic = m_source.isSubscription() && !isTransfer();
    const bool mustUseTopic = hasTopic && !whyNotDirect.isEmpty();
    direct->setEnabled(!mustUseTopic);
    direct->setToolTip(plainToolTip(mustUseTopic ? whyNotDirect : tr("No rule runs again.")));
    (mustUseTopic ? m_throughTopic : direct)->setChecked(true);
    m_throughTopic->setVisible(hasTopic);
    direct->setVisible(hasTopic);
    onTo->setVisible(isTransfer());
    m_onward->setVisible(isTransfer());
    if (const EntityInfo* entity = isTransfer() ? catalog.find(m_source.entity()) : nullptr) {
        m_onward->list(catalog.entities(), Address::parse(entity->description.settings.forwardTo));
    }

    // Such a namespace drops a duplicate without a word.
    const EntityInfo* receiver = catalog.find(m_source.topic());
    if (!whyNotDirect.isEmpty() && receiver && receiver->description.settings.requiresDuplicateDetection) {
        m_newId->setChecked(true);
        m_newId->setEnabled(false);
        m_newId->setToolTip(tr("Duplicate detection would drop it under its old id."));
    }
    connect(m_throughTopic, &QRadioButton::toggled, this, &ResubmitDialog::forecastSoon);
    connect(m_onward, &QComboBox::currentIndexChanged, this, &ResubmitDialog::forecastSoon);
    connect(m_newId, &QCheckBox::toggled, this, &ResubmitDialog::forecastSoon);
    acceptButton().setEnabled(false);
    m_pause.start(0);
}

ActionRequest ResubmitDialog::request() const
{
    ActionRequest request = change();
    request.action.kind = m_throughTopic->isChecked() ? ActionKind::ResubmitThroughTopic : ActionKind::Resubmit;
    if (isTransfer()) {
        request.action.kind = ActionKind::Move;
        request.action.target = m_onward->target();
    }
    request.action.newMessageId = m_newId->isChecked();
    return request;
}

void ResubmitDialog::showPreviews(const std::vector<ActionPreview>&) {}

void ResubmitDialog::forecastSoon()
{
    m_dryRun.reset();
    acceptButton().setEnabled(false);
    m_pause.start(std::chrono::milliseconds(250));
}

void ResubmitDialog::forecast()
{
    try {
        ActionRequest dryRun = request();
        if (const QString warning = m_broker.messageTools().lockWarning(m_source, dryRun); !warning.isEmpty()) {
            m_warning->showMessage(State::Warning, warning);
        } else {
            m_warning->dismiss();
        }
        dryRun.dryRun = true;
        m_dryRun = std::make_unique<client::Job>();
        connect(m_dryRun.get(), &client::Job::progressed, this, [this](qint64 done, qint64 total) {
            if (done < total) {
                m_forecast->showMessage(State::Info, tr("Trying it out, without changing anything: %1 of %2…")
                                                         .arg(formatCount(done), formatCount(total)));
            }
        });
        m_broker.messageTools().actOnAll(
            m_source, dryRun, *m_dryRun,
            {m_dryRun.get(), [this](const Result<ActionReport>& result) { showForecast(result); }});
    } catch (const Error& error) {
        showForecast(error);
    }
}

void ResubmitDialog::showForecast(const Result<ActionReport>& result)
{
    if (!result.ok()) {
        m_forecast->showError(result.error());
        showPreviews({});
        return;
    }
    const Outcome outcome = forecastOf(result.value());
    m_forecast->showMessage(outcome.state, outcome.text);
    showPreviews(result.value().previews);
    acceptButton().setEnabled(result.value().done.total() > 0);
}

} // namespace busbar::ui
