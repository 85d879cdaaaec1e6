#include "ui/entities/settings_form.h"

#include "ui/widgets/format.h"
#include "ui/widgets/helpers.h"
#include "ui/widgets/wheel_proof_combo_box.h"

#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>

namespace busbar::ui {
namespace {

constexpr int editorWidth = 200;

/// The entities that a setting may name, after an empty choice. Empty for a setting that names none.
QStringList namesFor(const Setting& setting, const Address& self, const Catalog& catalog)
{
    const auto is = [&](QString EntitySettings::* member) { return setting.member == Setting::Member(member); };
    QStringList names;
    if (is(&EntitySettings::catchAllSubscription)) {
        names.append(QString());
        for (const EntityInfo* subscription : catalog.subscriptionsOf(self)) {
            names.append(subscription->description.address.subscription);
        }
    } else if (is(&EntitySettings::forwardTo) || is(&EntitySettings::forwardDeadLetteredMessagesTo)) {
        names.append(QString());
        for (const EntityInfo* entity : catalog.entities()) {
            if (const Address& address = entity->description.address; !address.isSubscription() && address != self) {
                names.append(address.name);
            }
        }
    }
    return names;
}

/// Throws Error, which names the setting by its label.
void applyText(const Setting& setting, const QString& text, EntitySettings& settings)
{
    try {
        setting.setText(settings, text);
        setting.validate(settings);
    } catch (const Error& error) {
        const QString message = error.message();
        throw Error(error.kind(), message.startsWith(setting.key)
                                      ? setting.label + message.mid(qsizetype(qstrlen(setting.key)))
                                      : message);
    }
}

} // namespace

SettingsForm::SettingsForm(const EntityDescription& entity, Purpose purpose, const Catalog& catalog, QWidget* parent)
    : QWidget(parent), m_purpose(purpose)
{
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins(0, 0, 0, 0);
    grid->setHorizontalSpacing(14);
    grid->setColumnStretch(2, 1);
    for (const Setting& setting : settingsOf(entity.kind)) {
        const int row = static_cast<int>(m_fields.size());
        Field& field = m_fields.emplace_back(Field{setting, nullptr, plainLabel()});
        makeEditor(row, namesFor(setting, entity.address, catalog));
        named(field.editor, setting.key, setting.label);
        field.editor->setAccessibleDescription(setting.help);
        field.editor->setEnabled(!isFixed(setting));
        field.note->setObjectName(QString(setting.key) + "Note");
        field.note->setWordWrap(true);
        field.note->setMinimumWidth(1); // An error may quote a long word.

        QLabel* label = plainLabel(setting.label);
        label->setBuddy(field.editor);
        grid->addWidget(label, row, 0);
        if (setting.member == Setting::Member(&EntitySettings::userMetadata)) { // The last row, and a sentence long.
            grid->addWidget(field.editor, row, 1, 1, 2);
            grid->addWidget(field.note, row + 1, 1, 1, 2);
        } else {
            field.editor->setFixedWidth(editorWidth);
            grid->addWidget(field.editor, row, 1);
            grid->addWidget(field.note, row, 2);
        }
        grid->setRowMinimumHeight(row, fontMetrics().height() + 10);
    }
    rebase(entity.settings);
    onThemeChange(this, [this] { showNotes(); });
}

void SettingsForm::makeEditor(size_t index, const QStringList& suggestions)
{
    Field& field = m_fields[index];
    const auto typed = [this, index](const QString& text) { take(index, text); };
    if (std::holds_alternative<bool EntitySettings::*>(field.setting.member)) {
        auto* box = new QCheckBox;
        connect(box, &QCheckBox::toggled, this, [typed](bool checked) { typed(toText(checked)); });
        field.show = [box](const QString& text) { box->setChecked(text == toText(true)); };
        field.editor = box;
    } else if (const QStringList choices = field.setting.choices(); !choices.isEmpty()) {
        auto* box = new WheelProofComboBox;
        for (const QString& choice : choices) {
            box->addItem(asWords(choice), choice);
        }
        connect(box, &QComboBox::currentIndexChanged, this, [typed, choices](int chosen) { typed(choices[chosen]); });
        field.show = [box](const QString& text) { box->setCurrentIndex(box->findData(text)); };
        field.editor = box;
    } else if (!suggestions.isEmpty()) {
        auto* box = new WheelProofComboBox;
        box->setEditable(true);
        box->setInsertPolicy(QComboBox::NoInsert);
        box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        box->addItems(suggestions);
        box->lineEdit()->setPlaceholderText(tr("none"));
        connect(box, &QComboBox::editTextChanged, this, [typed](const QString& text) { typed(text.trimmed()); });
        field.show = [box](const QString& text) { box->setEditText(text); };
        field.editor = box;
    } else {
        auto* line = new QLineEdit;
        connect(line, &QLineEdit::textChanged, this, typed);
        field.show = [line](const QString& text) {
            if (line->text() != text) {
                line->setText(text);
                line->setCursorPosition(0);
            }
        };
        field.editor = line;
    }
}

void SettingsForm::rebase(const EntitySettings& settings)
{
    m_base = settings;
    for (Field& field : m_fields) {
        if (!field.typed) {
            const QSignalBlocker blocker(field.editor);
            field.show(field.setting.text(settings));
        }
    }
}

void SettingsForm::reset(const EntitySettings& settings)
{
    for (Field& field : m_fields) {
        field.typed.reset();
    }
    rebase(settings);
}

void SettingsForm::take(size_t index, const QString& text)
{
    Field& field = m_fields[index];
    field.typed = text == field.setting.text(m_base) ? std::nullopt : std::optional(text);
    showNote(field);
    emit edited();
}

void SettingsForm::setUnmatchedCount(qint64 count)
{
    if (std::exchange(m_unmatched, count) != count) {
        showNotes();
    }
}

void SettingsForm::withholdBusbarSettings(const QString& reason)
{
    m_whyNotBusbarSettings = reason;
    for (const Field& field : m_fields) {
        if (field.setting.trait == Setting::BusbarOnly) {
            field.editor->setEnabled(reason.isEmpty());
            showNote(field);
        }
    }
}

void SettingsForm::showNotes() const
{
    for (const Field& field : m_fields) {
        showNote(field);
    }
}

bool SettingsForm::isFixed(const Setting& setting) const
{
    return m_purpose == Purpose::Edit && setting.trait == Setting::FixedAtCreation;
}

void SettingsForm::showNote(const Field& field) const
{
    const bool withheld = field.setting.trait == Setting::BusbarOnly && !m_whyNotBusbarSettings.isEmpty();
    QString note = withheld ? m_whyNotBusbarSettings : field.setting.help;
    State state = State::Muted;
    if (field.setting.trait == Setting::FixedAtCreation) {
        note += ' ' + (isFixed(field.setting) ? tr("Fixed at creation.") : tr("Cannot be changed later."));
    }
    if (m_unmatched > 0 && field.setting.member == Setting::Member(&EntitySettings::unmatchedMessages)) {
        note += ' ' + tr("%1 so far, since the broker started.").arg(formatCount(m_unmatched));
        state = State::Warning;
    }
    try {
        if (EntitySettings trial = m_base; field.typed) {
            applyText(field.setting, *field.typed, trial);
        }
    } catch (const Error& error) {
        note = error.message();
        state = State::Error;
    }
    QPalette palette;
    palette.setColor(QPalette::WindowText, stateColor(state));
    field.note->setPalette(palette);
    field.note->setText(note);
}

bool SettingsForm::isEdited() const
{
    return std::ranges::any_of(m_fields, [](const Field& field) { return field.typed.has_value(); });
}

EntitySettings SettingsForm::settings() const
{
    EntitySettings settings = m_base;
    for (const Field& field : m_fields) {
        if (field.typed) {
            applyText(field.setting, *field.typed, settings);
        }
    }
    return settings;
}

} // namespace busbar::ui
