#include "ui/messages/send_dialog.h"

#include "ui/messages/body_editor.h"
#include "ui/theme/icons.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/helpers.h"
#include "ui/widgets/message_fields_editor.h"
#include "ui/widgets/property_table.h"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QLineEdit>
#include <QPushButton>
#include <QShortcut>

namespace busbar::ui {
namespace {

/// A delay from now, or a time.
Time parseSchedule(const QString& text)
{
    static const QRegularExpression date("^\\d{4}-");
    return text.contains(date) ? parseTime(text) : std::min(wallTime() + parseDuration(text), latestTime);
}

/// Nothing for an empty field. On an error it puts the cursor there.
template <typename T>
std::optional<T> readField(QLineEdit* field, T (*parse)(const QString&))
{
    const QString text = field->text().trimmed();
    try {
        return text.isEmpty() ? std::nullopt : std::optional(parse(text));
    } catch (const Error& error) {
        field->setFocus();
        throw error.within(field->accessibleName());
    }
}

} // namespace

SendDialog::SendDialog(client::Namespace& broker, const Catalog& catalog, QWidget* parent)
    : QDialog(parent), m_broker(broker), m_catalog(catalog), m_banner(new Banner),
      m_target(named(new QComboBox, "target", tr("Queue or topic"))), m_body(new BodyEditor),
      m_fields(new MessageFieldsEditor(textFields, {"messageId", "subject", "contentType"})),
      m_timeToLive(named(new QLineEdit, "timeToLive", tr("Time to live"))),
      m_schedule(named(new QLineEdit, "schedule", tr("Schedule"))), m_properties(new PropertyTable),
      m_send(new QPushButton(tr("Send")))
{
    setWindowTitle(tr("Send a message"));
    resize(900, 540);
    m_body->setPlaceholderText(tr("Text, JSON or XML; sent as UTF-8"));
    m_target->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);

    auto* left = new QVBoxLayout;
    left->setSpacing(6);
    left->addWidget(headingLabel(tr("To")));
    left->addWidget(m_target);
    left->addSpacing(6);
    left->addWidget(headingLabel(tr("Body")));
    left->addWidget(m_body, 1);

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    buttons->addButton(m_send, QDialogButtonBox::AcceptRole);
    m_send->setObjectName("sendMessage");
    m_send->setToolTip(tr("Ctrl+Enter"));

    auto* content = new QGridLayout;
    content->setContentsMargins(16, 14, 16, 14);
    content->setHorizontalSpacing(18);
    content->setVerticalSpacing(8);
    content->addLayout(left, 0, 0);
    content->addLayout(makeFields(), 0, 1);
    content->addWidget(buttons, 1, 0, 1, 2);
    content->setColumnStretch(0, 1);
    content->setColumnStretch(1, 1);
    auto* layout = tightLayout<QVBoxLayout>(this);
    layout->addWidget(m_banner);
    layout->addLayout(content, 1);
    m_send->setDefault(true); // Counts only once the button is in its dialog.

    chainTabOrder(this);
    connect(buttons, &QDialogButtonBox::accepted, this, &SendDialog::send);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(m_target, &QComboBox::currentIndexChanged, this, &SendDialog::adaptToTarget);
    new QShortcut(tr("Ctrl+Return"), this, m_send, &QPushButton::click);
}

QLayout* SendDialog::makeFields()
{
    m_timeToLive->setPlaceholderText(tr("such as 30 s or 14 d"));
    m_schedule->setPlaceholderText(tr("such as 5 min or 2030-01-31T09:00Z"));
    m_fields->addRow(tr("Time to live"), m_timeToLive);
    m_fields->addRow(tr("Schedule"), m_schedule);

    auto* layout = new QVBoxLayout;
    layout->setSpacing(6);
    layout->addWidget(headingLabel(tr("System properties")));
    layout->addWidget(m_fields);
    layout->addSpacing(6);
    layout->addWidget(headingLabel(tr("Properties")));
    layout->addWidget(m_properties, 1);
    return layout;
}

void SendDialog::compose(const Address& target)
{
    const QString wanted = target.name.isEmpty() ? m_target->currentText() : target.name;
    m_target->clear();
    const QIcon queue = kindIcon(EntityKind::Queue);
    const QIcon topic = kindIcon(EntityKind::Topic);
    for (const EntityInfo* entity : m_catalog.entities()) {
        const EntityDescription& description = entity->description;
        if (description.kind != EntityKind::Subscription) {
            m_target->addItem(description.kind == EntityKind::Queue ? queue : topic, description.address.name);
        }
    }
    m_target->setCurrentIndex(std::max(0, m_target->findText(wanted, Qt::MatchFixedString)));
    m_banner->dismiss();
    m_body->setFocus();
    open();
}

void SendDialog::adaptToTarget()
{
    const Address target{m_target->currentText()};
    std::vector<const EntityInfo*> receivers = m_catalog.subscriptionsOf(target);
    receivers.push_back(m_catalog.find(target));
    if (std::ranges::any_of(receivers, [](const EntityInfo* entity) {
            return entity && entity->description.settings.requiresSession;
        })) {
        m_fields->reveal("sessionId");
    }
}

Message SendDialog::message() const
{
    Message message = m_fields->message();
    message.timeToLive = readField(m_timeToLive, parseDuration);
    message.scheduledEnqueueTime = readField(m_schedule, parseSchedule);
    message.properties = m_properties->properties();
    message.body = Body::fromData(m_body->text().toUtf8());
    return message;
}

void SendDialog::send()
{
    if (m_sending) {
        return;
    }
    const Address target{m_target->currentText()};
    const auto finish = [this, target](const Result<>& result) {
        m_sending = false;
        if (result.ok()) {
            accept();
            emit sent(target);
        } else {
            m_banner->showError(result.error());
            open();
        }
    };
    try {
        m_broker.send(target, {message()}, {this, finish});
        m_sending = true;
    } catch (const Error& error) {
        m_banner->showError(error);
    }
}

} // namespace busbar::ui
