#include "ui/flows/step_form.h"

#include "ui/entities/catalog.h"
#include "ui/widgets/helpers.h"
#include "ui/widgets/wheel_proof_combo_box.h"

#include <QCheckBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPlainTextEdit>

namespace busbar::ui {
namespace {

using FlowFieldType = FlowField::Type;

constexpr int shortEditorWidth = 200;

QStringList entitiesFor(FlowFieldType type, const Catalog& catalog)
{
    const EntityKind unfit = type == FlowFieldType::Source ? EntityKind::Topic : EntityKind::Subscription;
    QStringList paths;
    for (const EntityInfo* entity : catalog.entities()) {
        if (entity->description.kind != unfit) {
            paths += entity->description.address.path();
        }
    }
    return paths;
}

void addLabelled(QFormLayout& form, const QString& text, QWidget* editor, QWidget* note)
{
    QLabel* label = plainLabel(text);
    label->setBuddy(editor);
    form.addRow(label, editor);
    form.addRow(QString(), note);
}

} // namespace

QString StepDraft::text(const FlowField& field) const
{
    const auto typed = unreadable.find(field.key);
    return typed == unreadable.end() ? field.text(step) : typed->second;
}

void StepDraft::setText(const FlowField& field, const QString& text)
{
    try {
        field.setText(step, text);
        unreadable.erase(field.key);
    } catch (const Error&) {
        unreadable[field.key] = text;
    }
}

QString StepDraft::problem(const FlowField& field) const
{
    try {
        FlowStep trial = step;
        field.setText(trial, text(field));
        field.validate(trial);
        return {};
    } catch (const Error& error) {
        return error.message();
    }
}

QString StepDraft::problem() const
{
    for (const FlowField& field : typeOf(step.kind).fields) {
        if (const QString cause = problem(field); !cause.isEmpty()) {
            return field.label + (": " + cause);
        }
    }
    return {};
}

StepForm::StepForm(StepDraft draft, const Catalog& catalog, QWidget* parent)
    : QWidget(parent), m_draft(std::move(draft))
{
    const StepType& type = typeOf(m_draft.step.kind);
    auto* form = new QFormLayout(this);
    form->setContentsMargins(0, 0, 0, 0);
    form->setHorizontalSpacing(14);
    form->setVerticalSpacing(2);
    form->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
    for (const FlowField& field : type.fields) {
        if (field.trait != FlowField::Advanced) {
            addRow(*form, field, catalog);
        }
    }
    if (std::ssize(m_rows) < std::ssize(type.fields) || !type.isTrigger()) {
        QLabel* heading = headingLabel(tr("More settings"));
        heading->setContentsMargins(0, 8, 0, 6);
        form->addRow(heading);
    }
    for (const FlowField& field : type.fields) {
        if (field.trait == FlowField::Advanced) {
            addRow(*form, field, catalog);
        }
    }
    if (!type.isTrigger()) {
        auto* name = named(new QLineEdit(m_draft.step.name), "stepName", tr("Step name"));
        name->setMaximumWidth(shortEditorWidth);
        addLabelled(*form, tr("Step name"), name, plainLabel(tr("As the run history shows it."), State::Muted));
        connect(name, &QLineEdit::textChanged, this, [this](const QString& text) {
            m_draft.step.name = text.trimmed();
            emit edited();
        });
    }
    onThemeChange(this, [this] { showNotes(); });
}

void StepForm::focusProblem()
{
    const auto row =
        std::ranges::find_if(m_rows, [this](const Row& r) { return !m_draft.problem(*r.field).isEmpty(); });
    if (row != m_rows.end()) {
        row->editor->setFocus();
    }
}

void StepForm::addRow(QFormLayout& form, const FlowField& field, const Catalog& catalog)
{
    const Row& row = m_rows.emplace_back(Row{&field, makeEditor(field, catalog), plainLabel()});
    named(row.editor, field.key, field.label)->setAccessibleDescription(field.help);
    row.note->setObjectName(QString(field.key) + "Note");
    row.note->setWordWrap(true);
    // A long value that it quotes must not widen it. The form reserves the height that it has at this width.
    row.note->setMinimumWidth(fontMetrics().averageCharWidth() * 64);
    row.note->setAlignment(Qt::AlignTop);
    row.note->setContentsMargins(0, 0, 0, 4);
    addLabelled(form, field.label, row.editor, row.note);
}

QWidget* StepForm::makeEditor(const FlowField& field, const Catalog& catalog)
{
    using enum FlowField::Type;
    const QString text = m_draft.text(field);
    const auto typed = [this, &field](const QString& newText) {
        m_draft.setText(field, newText);
        showNotes();
        emit edited();
    };
    if (field.type == Flag) {
        auto* box = new QCheckBox;
        box->setChecked(text == toText(true));
        connect(box, &QCheckBox::toggled, this, [typed](bool checked) { typed(toText(checked)); });
        return box;
    }
    if (field.type == Choice) {
        auto* box = new WheelProofComboBox;
        box->addItems(field.choices());
        box->setCurrentText(text);
        box->setMaximumWidth(shortEditorWidth);
        connect(box, &QComboBox::currentTextChanged, this, typed);
        return box;
    }
    if (field.type == Source || field.type == Target) {
        auto* box = new WheelProofComboBox;
        box->setEditable(true);
        box->setInsertPolicy(QComboBox::NoInsert);
        box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        box->addItems(entitiesFor(field.type, catalog));
        box->setEditText(text);
        connect(box, &QComboBox::editTextChanged, this, typed);
        return box;
    }
    if (field.type == Text || field.type == Headers) {
        auto* lines = new QPlainTextEdit(text);
        lines->setFont(fixedFont());
        lines->setTabChangesFocus(true);
        lines->setFixedHeight(3 * lines->fontMetrics().lineSpacing() + 13);
        connect(lines, &QPlainTextEdit::textChanged, this, [typed, lines] { typed(lines->toPlainText()); });
        return lines;
    }
    auto* line = new QLineEdit(text);
    line->setCursorPosition(0);
    if (field.type == Number || field.type == Interval) {
        line->setMaximumWidth(shortEditorWidth);
    }
    connect(line, &QLineEdit::textChanged, this, typed);
    return line;
}

/// All of them, since one field can make another required.
void StepForm::showNotes() const
{
    for (const Row& row : m_rows) {
        QString note = m_draft.problem(*row.field);
        State state = State::Error;
        if (note.isEmpty()) {
            note = row.field->help;
            state = State::Muted;
        } else if (m_draft.text(*row.field).isEmpty()) {
            note += QString(" ") + row.field->help;
            state = State::Warning;
        }
        QPalette palette;
        palette.setColor(QPalette::WindowText, stateColor(state));
        row.note->setPalette(palette);
        row.note->setText(note);
    }
}

} // namespace busbar::ui
