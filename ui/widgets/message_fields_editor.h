#pragma once

#include "model/message.h"

#include <QWidget>

#include <span>

class QFormLayout;
class QLineEdit;
class QToolButton;

namespace busbar::ui {

QString fieldLabel(const TextField& field); ///< `Message id`, `Subject`

/// A form for a message's text fields. It shows those that are set or pinned, and offers the rest in a menu.
/// Each line edit's object name is its field's key.
class MessageFieldsEditor : public QWidget {
    Q_OBJECT

public:
    /// `pinned` holds the keys of the fields that are always shown.
    explicit MessageFieldsEditor(std::span<const TextField> fields = textFields, QStringList pinned = {},
                                 QWidget* parent = nullptr);

    void setMessage(const Message& message);

    /// What setMessage() was given, with the user's edits. An emptied field is absent.
    const Message& message() const { return m_message; }

    /// Shows a field although it is empty.
    void reveal(const QString& key);

    /// Adds a row of the caller's own below the fields, in line with them.
    void addRow(const QString& label, QWidget* editor);

signals:
    void edited(); ///< On every keystroke; not for setMessage().

private:
    void setRowShown(size_t row, bool shown);

    std::span<const TextField> m_fields;
    QStringList m_pinned;
    Message m_message;
    QFormLayout* m_form;
    QToolButton* m_more;
    std::vector<QLineEdit*> m_lines;
    std::vector<QAction*> m_offers;
};

} // namespace busbar::ui
