#pragma once

#include "model/browsing.h"
#include "ui/entities/page.h"

#include <QTimer>

class QStackedWidget;
class QTableView;

namespace busbar::ui {

class Banner;
class BodyView;
class CommandBar;
class EmptyState;
class MessageModel;
class SearchField;
class SessionModel;

/// An entity's sessions and who holds each; below, the chosen one's messages and state.
class SessionsPage : public Page {
    Q_OBJECT

public:
    SessionsPage(client::Namespace& broker, Catalog& catalog, QWidget* parent = nullptr);

protected:
    void load() override;
    void follow(const CatalogChange& change) override;
    void showEvent(QShowEvent* event) override;

private:
    QWidget* makeContent();
    QAction* addCommand(const QString& name, const QString& iconName, const QString& text, void (SessionsPage::*run)());
    void read();
    void showSessions(const std::vector<SessionInfo>& sessions);
    void showChosen();
    void readState(const SessionInfo& session);
    void enableCommands();
    const SessionInfo* chosen() const;

    void openMessages();
    void release();
    void clearState();
    Reply<> report(const QString& done);

    SessionModel* m_sessions;
    MessageModel* m_messages;
    QTableView* m_table;
    BodyView* m_state;
    SearchField* m_start;
    CommandBar* m_bar;
    EmptyState* m_empty;
    QStackedWidget* m_content;
    Banner* m_banner;
    QAction* m_release;
    QAction* m_open;
    QAction* m_clearState;
    std::optional<SessionInfo> m_shown; ///< The one below the table.
    QTimer m_poll;                      ///< A lock or a state changes without a notice from the broker.
    bool m_reading = false;
};

} // namespace busbar::ui
