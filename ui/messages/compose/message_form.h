#pragma once

#include "model/result.h"
#include "ui/messages/compose/message_draft.h"

#include <QWidget>

class QLineEdit;
class QStackedWidget;

namespace busbar::ui {

class BodyEditor;
class EmptyState;
class MessageFieldsEditor;
class PropertyTable;

/// Everything that a sender sets. What the user leaves alone stays exactly as it was given.
class MessageForm : public QWidget {
    Q_OBJECT

public:
    explicit MessageForm(QWidget* parent = nullptr);

    void setDraft(const MessageDraft& draft);
    MessageDraft draft() const; ///< Throws Error, naming the field.

    /// The draft as a message: scheduled from now, and with its file read on another thread.
    void build(const Reply<Message>& reply);

    void reveal(const QString& fieldKey);
    void hideSchedule();
    void startTyping();
    bool isEdited() const { return m_edited; } ///< Since setDraft() or markKept().
    void markKept() { m_edited = false; }

signals:
    void edited();

private:
    QWidget* makeBodyPane();
    QWidget* makeFields();
    void showAttachment();
    void replaceBody(const QString& file);
    Body body() const;

    BodyEditor* m_text;
    EmptyState* m_attachment; ///< Stands in for a body that an editor would damage, or that is in a file.
    QStackedWidget* m_bodies;
    MessageFieldsEditor* m_fields;
    QLineEdit* m_timeToLive;
    QLineEdit* m_schedule;
    PropertyTable* m_properties;
    Body m_givenBody;
    QString m_bodyFile;
    bool m_edited = false;
};

} // namespace busbar::ui
