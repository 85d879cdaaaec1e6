#include "ui/entities/new_entity_dialog.h"

#include "ui/entities/settings_form.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/format.h"
#include "ui/widgets/helpers.h"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>

namespace busbar::ui {

NewEntityDialog::NewEntityDialog(EntityKind kind, const Address& topic, client::Namespace& broker, Catalog& catalog,
                                 QWidget* parent)
    : QDialog(parent), m_kind(kind), m_broker(broker), m_catalog(catalog), m_banner(new Banner),
      m_name(named(new QLineEdit, "name", tr("Name"))), m_nameProblem(plainLabel({}, State::Error)),
      m_form(new SettingsForm({kind}, SettingsForm::Purpose::Create, catalog)), m_create(new QPushButton(tr("Create")))
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("New %1").arg(kindName(kind)));
    resize(1060, 660);
    m_form->withholdBusbarSettings(broker.whyNot(client::Capability::UnmatchedPolicy));
    m_nameProblem->setObjectName("nameProblem");
    m_nameProblem->setWordWrap(true);
    m_nameProblem->setMinimumWidth(1);
    m_name->setPlaceholderText(kind == EntityKind::Subscription ? tr("Letters, digits and . - _")
                                                                : tr("Letters, digits and . - _ /"));

    auto* identity = new QFormLayout;
    identity->setContentsMargins(16, 14, 16, 6);
    identity->setSpacing(6);
    if (kind == EntityKind::Subscription) {
        m_topic = named(new QComboBox, "topic", tr("Topic"));
        m_topic->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        for (const EntityInfo* entity : catalog.entities()) {
            if (entity->description.kind == EntityKind::Topic) {
                m_topic->addItem(entity->description.address.name);
            }
        }
        m_topic->setCurrentText(topic.name);
        identity->addRow(tr("&Topic"), m_topic);
        connect(m_topic, &QComboBox::currentIndexChanged, this, &NewEntityDialog::checkName);
    }
    identity->addRow(tr("&Name"), m_name);
    identity->addRow(QString(), m_nameProblem);

    auto* settings = new QWidget;
    auto* column = new QVBoxLayout(settings);
    column->setContentsMargins(16, 12, 16, 12);
    column->addWidget(m_form);
    column->addStretch();

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    buttons->setContentsMargins(16, 10, 16, 10);
    buttons->addButton(m_create, QDialogButtonBox::AcceptRole);
    m_create->setObjectName("create");

    auto* layout = tightLayout<QVBoxLayout>(this);
    layout->addWidget(m_banner);
    layout->addLayout(identity);
    layout->addWidget(separatorLine());
    layout->addWidget(scrolling(settings), 1);
    layout->addWidget(separatorLine());
    layout->addWidget(buttons);
    m_create->setDefault(true); // Counts only once the button is in its dialog.

    connect(m_name, &QLineEdit::textChanged, this, &NewEntityDialog::checkName);
    connect(buttons, &QDialogButtonBox::accepted, this, &NewEntityDialog::create);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    checkName();
    m_name->setFocus();
}

EntityDescription NewEntityDialog::plainEntity() const
{
    const QString name = m_name->text().trimmed();
    if (m_topic) {
        return {m_kind, {m_topic->currentText(), name}, {}, {Rule::matchAll()}};
    }
    return {m_kind, {QString(name).replace('~', '/')}};
}

void NewEntityDialog::checkName()
{
    const bool isEmpty = m_name->text().trimmed().isEmpty();
    m_nameProblem->clear();
    try {
        if (const EntityDescription entity = plainEntity(); !isEmpty) {
            validate(entity);
            if (const EntityInfo* other = m_catalog.find(entity.address)) {
                m_nameProblem->setText(tr("There is already a %1.").arg(describe(other->description)));
            }
        }
    } catch (const Error& error) {
        m_nameProblem->setText(error.message());
    }
    m_create->setEnabled(!isEmpty && m_nameProblem->text().isEmpty());
}

void NewEntityDialog::create()
{
    if (m_creating) {
        return;
    }
    const auto finish = [this](const Result<EntityInfo>& result) {
        m_creating = false;
        if (!result.ok()) {
            m_banner->showError(result.error());
            return;
        }
        m_catalog.record(result.value());
        accept();
        emit created(result.value().description.address);
    };
    try {
        EntityDescription entity = plainEntity();
        entity.settings = m_form->settings();
        m_broker.create(entity, {this, finish});
        m_creating = true;
    } catch (const Error& error) {
        m_banner->showError(error);
    }
}

} // namespace busbar::ui
