#pragma once

#include "model/message.h"

#include <QWidget>

class QLabel;
class QTabWidget;

namespace busbar::ui {

class Banner;
class BodyEditor;
class PropertyTable;

/// One message: why it was dead-lettered, its body, and its typed properties.
class MessageDetails : public QWidget {
    Q_OBJECT

public:
    explicit MessageDetails(QWidget* parent = nullptr);

    /// Leaves the scroll position and selection alone where the message has not changed.
    void setMessage(const ReceivedMessage& received);
    void clear(); ///< Disables it until the next message.

    /// Keeps showing the message, and says that the broker no longer has it here.
    void markGone();

    const std::optional<ReceivedMessage>& message() const { return m_shown; }

private:
    QWidget* makeBodyPane();
    void showBody(const Body& body);
    void showReason(const Message& message);
    void saveBody();

    std::optional<ReceivedMessage> m_shown;
    Banner* m_notice;
    QLabel* m_bodyFacts;
    BodyEditor* m_body;
    QTabWidget* m_tabs;
    PropertyTable* m_properties;
    PropertyTable* m_system;
    bool m_gone = false;
};

} // namespace busbar::ui
