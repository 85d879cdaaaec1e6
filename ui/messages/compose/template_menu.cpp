#include "ui/messages/compose/template_menu.h"

#include "ui/messages/compose/message_form.h"
#include "ui/messages/line_dialog.h"
#include "ui/widgets/helpers.h"
#include "ui/widgets/prompts.h"

#include <QLineEdit>
#include <QPushButton>

namespace busbar::ui {

TemplateMenu::TemplateMenu(MessageForm& form, QWidget* parent) : QMenu(parent), m_form(form)
{
    setObjectName("templateMenu");
    connect(this, &QMenu::aboutToShow, this, &TemplateMenu::list);
}

void TemplateMenu::list()
{
    clear();
    const QStringList names = templates::names();
    for (const QString& name : names) {
        addAction(withoutMnemonics(name), this, [this, name] { use(name); });
    }
    addSeparator();
    addAction(tr("Save as a template…"), this, &TemplateMenu::askForName);
    if (names.contains(m_current)) {
        addAction(tr("Delete %1…").arg(withoutMnemonics(m_current)), this, [this] {
            confirm(parentWidget(), tr("Delete the template %1?").arg(m_current), tr("The message in the form stays."),
                    tr("Delete"), [this] { templates::remove(m_current); });
        });
    }
    addAction(tr("Start afresh"), this, [this] { use({}); });
}

void TemplateMenu::use(const QString& name)
{
    const auto fill = [this, name] {
        try {
            m_form.setDraft(name.isEmpty() ? MessageDraft() : templates::load(name));
            m_current = name;
        } catch (const Error& error) {
            emit failed(error.within(name));
        }
    };
    if (m_form.isEdited()) {
        confirm(parentWidget(), tr("Replace the message that you are writing?"),
                tr("It has not been sent or saved as a template."), tr("Replace"), fill);
    } else {
        fill();
    }
}

void TemplateMenu::askForName()
{
    auto* dialog = new LineDialog(tr("Save as a template"), tr("Save"), "templateName", tr("Name of the template"),
                                  parentWidget());
    connect(&dialog->field(), &QLineEdit::textChanged, dialog, [dialog, taken = templates::names()] {
        dialog->acceptButton().setText(taken.contains(dialog->text()) ? tr("Replace") : tr("Save"));
    });
    connect(dialog, &QDialog::accepted, this, [this, dialog] {
        try {
            templates::save(dialog->text(), m_form.draft());
            m_current = dialog->text();
            m_form.markKept();
        } catch (const Error& error) {
            emit failed(error);
        }
    });
    dialog->field().setText(m_current);
    dialog->field().selectAll();
    dialog->open();
}

} // namespace busbar::ui
