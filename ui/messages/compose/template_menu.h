#pragma once

#include "model/error.h"

#include <QMenu>

namespace busbar::ui {

class MessageForm;

/// Fills a form from a saved template, and saves or deletes templates.
class TemplateMenu : public QMenu {
    Q_OBJECT

public:
    TemplateMenu(MessageForm& form, QWidget* parent);

signals:
    void failed(const busbar::Error& error);

private:
    void list();
    void use(const QString& name);
    void askForName();

    MessageForm& m_form;
    QString m_current; ///< The name last used or saved.
};

} // namespace busbar::ui
