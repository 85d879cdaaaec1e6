#pragma once

#include "ui/entities/page.h"

class QComboBox;
class QLabel;
class QPushButton;
class QStackedWidget;

namespace busbar::ui {

class Banner;
class EmptyState;
class MessageDetails;
class MessageModel;
class MessageTable;

/// An entity's messages or its dead letters: a table above, the chosen message below. Looking changes nothing.
class MessagesPage : public Page {
    Q_OBJECT

public:
    MessagesPage(SubQueue subQueue, client::Namespace& broker, Catalog& catalog, QWidget* parent = nullptr);

signals:
    void sendRequested();
    void ruleRequested(const busbar::Message& message);
    void testRequested(const busbar::Message& message);

protected:
    void load() override;
    void follow(const CatalogChange& change) override;
    void showEvent(QShowEvent* event) override;

private:
    QAction* addCommand(const QString& name, const QString& iconName, const QString& text, std::function<void()> run);
    QLayout* makeBar();
    void showSource(SubQueue subQueue);
    void showPage();
    void showSelection();
    void showCounts();
    void explainEmptiness();
    bool isShownMessageGone() const;
    qint64 messageCount() const;

    void resubmit(const std::optional<std::vector<qint64>>& sequenceNumbers);
    void confirmResubmitAll();
    void confirmPurge();
    Reply<qint64> reportCount(const QString& doing, const QString& done);

    const bool m_showsDeadLetters;
    MessageModel* m_model;
    MessageTable* m_table;
    MessageDetails* m_details;
    Banner* m_banner;
    EmptyState* m_empty;
    QPushButton* m_send;
    QStackedWidget* m_content;
    QLabel* m_summary;
    QComboBox* m_deadLetterKind;
    QAction* m_resubmit = nullptr;
    QAction* m_resubmitAll = nullptr;
    QAction* m_makeRule = nullptr;
    QAction* m_useAsTest = nullptr;
    QAction* m_purge = nullptr;
    bool m_readFailed = false;
    bool m_busy = false;
    bool m_removedByUser = false; ///< Then the selection moves on when the shown message goes.
};

} // namespace busbar::ui
