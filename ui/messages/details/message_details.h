#pragma once

#include "client/namespace.h"
#include "model/browsing.h"

#include <QWidget>

class QTabWidget;

namespace busbar::ui {

class Banner;
class BodyView;
class PropertyTable;

/// One message: why it was dead-lettered, its body, and its typed properties. It fetches the rest of a body that was
/// cut for the table (of a large one only the start, until more is needed), and the blob that a claim check stands for.
class MessageDetails : public QWidget {
    Q_OBJECT

public:
    explicit MessageDetails(client::Namespace& broker, QWidget* parent = nullptr);

    /// Leaves the scroll position and selection alone where the message has not changed.
    void setMessage(const Address& source, const BrowsedMessage& browsed);
    void clear(); ///< Disables it until the next message.

    /// Keeps showing the message, and says that the broker no longer has it here.
    void markGone();

    const std::optional<BrowsedMessage>& message() const { return m_shown; }

    /// Runs `then` once message() has its whole body, unless another is shown by then.
    void whenWhole(std::function<void()> then);

signals:
    void columnRequested(const QString& property);

private:
    void offerColumns(PropertyTable* table, const QString& prefix);
    void showReason();
    void showBody();
    void showWholeBody();
    void fetchStart();
    void fetchWhole();
    bool takeBody(const ReceivedMessage* found);

    template <typename T>
    Reply<T> forThisMessage(std::function<void(const T&)> take);

    client::Namespace& m_broker;
    Address m_source;
    std::optional<BrowsedMessage> m_shown;
    Banner* m_notice;
    BodyView* m_body;
    QTabWidget* m_tabs;
    PropertyTable* m_properties;
    PropertyTable* m_system;
    std::function<void()> m_whenWhole;
    bool m_hasStart = false; ///< More of a large body than the table had.
    int m_turn = 0;          ///< Counts the messages shown.
    bool m_fetching = false; ///< One fetch at a time, so that running down a list of large messages costs little.
    bool m_gone = false;
};

} // namespace busbar::ui
