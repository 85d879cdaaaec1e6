#include "ui/widgets/message_fields_editor.h"

#include "ui/widgets/format.h"
#include "ui/widgets/helpers.h"

#include <QFormLayout>
#include <QLineEdit>
#include <QMenu>
#include <QToolButton>

namespace busbar::ui {

QString fieldLabel(const TextField& field)
{
    return asWords(field.key);
}

MessageFieldsEditor::MessageFieldsEditor(std::span<const TextField> fields, QStringList pinned, QWidget* parent)
    : QWidget(parent), m_fields(fields), m_pinned(std::move(pinned)), m_form(new QFormLayout(this)),
      m_more(textButton("plus", tr("System property"), tr("Add a system property")))
{
    m_form->setContentsMargins(0, 0, 0, 0);
    m_more->setObjectName("addField");
    m_more->setPopupMode(QToolButton::InstantPopup);
    m_more->setMenu(new QMenu(m_more));

    for (const TextField& field : m_fields) {
        auto* line = named(new QLineEdit, field.key, fieldLabel(field));
        line->setToolTip(tr("sys.%1 in a rule").arg(field.azureName));
        m_form->addRow(fieldLabel(field), line);
        m_lines.push_back(line);
        connect(line, &QLineEdit::textEdited, this, [this, field](const QString& text) {
            m_message.*field.member = text.isEmpty() ? std::nullopt : std::optional(text);
            emit edited();
        });
        m_offers.push_back(m_more->menu()->addAction(fieldLabel(field), this, [this, field, line] {
            reveal(field.key);
            line->setFocus();
        }));
    }
    m_form->addRow(m_more);
    setMessage({});
}

void MessageFieldsEditor::setMessage(const Message& message)
{
    m_message = message;
    for (size_t row = 0; row < m_fields.size(); ++row) {
        const std::optional<QString>& value = message.*m_fields[row].member;
        m_lines[row]->setText(value.value_or(QString()));
        setRowShown(row, value || m_pinned.contains(m_fields[row].key));
    }
}

void MessageFieldsEditor::reveal(const QString& key)
{
    for (size_t row = 0; row < m_fields.size(); ++row) {
        if (key == m_fields[row].key) {
            setRowShown(row, true);
        }
    }
}

void MessageFieldsEditor::addRow(const QString& label, QWidget* editor)
{
    m_form->insertRow(m_form->rowCount() - 1, label, editor);
}

void MessageFieldsEditor::setRowShown(size_t row, bool shown)
{
    m_form->setRowVisible(m_lines[row], shown);
    m_offers[row]->setVisible(!shown);
    m_more->setEnabled(std::ranges::any_of(m_offers, &QAction::isVisible));
}

} // namespace busbar::ui
