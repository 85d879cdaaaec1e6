#include "ui/pubsub/pubsub_settings_form.h"

#include "ui/widgets/helpers.h"

#include <QCheckBox>
#include <QLineEdit>
#include <QLocale>

namespace busbar::ui {
namespace {

qint64 bytesIn(const QLineEdit& line)
{
    bool isNumber = false;
    const qint64 bytes = QLocale(QLocale::English).toLongLong(line.text().trimmed(), &isNumber);
    if (!isNumber) {
        throw Error(ErrorKind::InvalidArgument, QObject::tr("'%1' is not a number of bytes.").arg(line.text()))
            .within(line.accessibleName());
    }
    return bytes;
}

Duration durationIn(const QLineEdit& line)
{
    try {
        return parseDuration(line.text());
    } catch (const Error& error) {
        throw error.within(line.accessibleName());
    }
}

} // namespace

PubSubSettingsForm::PubSubSettingsForm(QWidget* parent)
    : QWidget(parent), m_grid(new QGridLayout(this)), m_recover(new QCheckBox)
{
    m_grid->setContentsMargins(0, 0, 0, 0);
    m_grid->setHorizontalSpacing(14);
    m_grid->setVerticalSpacing(8);
    m_grid->setColumnStretch(2, 1);
    const QString thresholdHelp = tr("In bytes. Larger content travels through the blob store.");
    m_v1Threshold = addLine("claimCheckBytes", tr("V1 claim check above"), thresholdHelp);
    m_v2Threshold = addLine("v2ClaimCheckBytes", tr("V2 claim check above"), thresholdHelp);
    m_v2Topic =
        addLine("v2Topic", tr("V2 topic"), tr("Created by the first call. Messages in an earlier one stay there."));
    m_recover->setObjectName("v2RecoverDeferred");
    addRow(m_recover, tr("V2 recovers messages"),
           tr("V2 defers each message that it hands out. This delivers one again if nobody acknowledges it."));
    m_recoverAfter = addLine("v2RecoverAfter", tr("V2 recovers after"), tr("How long an acknowledgement may take."));
    connect(m_recover, &QCheckBox::clicked, this, &PubSubSettingsForm::edited);
    load(m_loaded);
}

QLineEdit* PubSubSettingsForm::addLine(const QString& objectName, const QString& label, const QString& help)
{
    auto* line = new QLineEdit;
    line->setObjectName(objectName);
    addRow(line, label, help);
    connect(line, &QLineEdit::textEdited, this, &PubSubSettingsForm::edited);
    return line;
}

void PubSubSettingsForm::addRow(QWidget* editor, const QString& label, const QString& help)
{
    editor->setAccessibleName(label);
    editor->setAccessibleDescription(help);
    editor->setFixedWidth(200);
    QLabel* note = plainLabel(help, State::Muted);
    note->setWordWrap(true);
    const int row = m_grid->rowCount();
    m_grid->addWidget(plainLabel(label), row, 0);
    m_grid->addWidget(editor, row, 1);
    m_grid->addWidget(note, row, 2);
}

void PubSubSettingsForm::load(const PubSubSettings& settings)
{
    m_loaded = settings;
    m_v1Threshold->setText(formatCount(settings.claimCheckBytes));
    m_v2Threshold->setText(formatCount(settings.v2ClaimCheckBytes));
    m_v2Topic->setText(settings.v2Topic);
    m_recover->setChecked(settings.v2RecoverDeferred);
    m_recoverAfter->setText(formatDuration(settings.v2RecoverAfter));
    emit edited();
}

bool PubSubSettingsForm::isEdited() const
{
    try {
        return settings() != m_loaded;
    } catch (const Error&) {
        return true;
    }
}

PubSubSettings PubSubSettingsForm::settings() const
{
    return {bytesIn(*m_v1Threshold), m_v2Topic->text().trimmed(), bytesIn(*m_v2Threshold), m_recover->isChecked(),
            durationIn(*m_recoverAfter)};
}

} // namespace busbar::ui
