#pragma once

#include "ui/entities/page.h"

class QComboBox;
class QPushButton;
class QStackedWidget;

namespace busbar::ui {

class ColumnMenu;
class CommandBar;
class EmptyState;
class FilterBar;
class MessageCommands;
class MessageDetails;
class MessageModel;
class MessageTable;
class ReasonCounter;
class WorkStrip;

/// An entity's messages or its dead letters: a table above, the chosen message below. Looking changes nothing.
class MessagesPage : public Page {
    Q_OBJECT

public:
    MessagesPage(SubQueue subQueue, client::Namespace& broker, Catalog& catalog, QWidget* parent = nullptr);

    /// `123` goes to that sequence number; `session:ID` lists one session.
    void reveal(const QString& item) override;

    /// Offers to copy messages there. Null takes the offer away.
    void setLocalBroker(client::Namespace* local);

signals:
    void sendRequested();
    void ruleRequested(const busbar::Message& message);
    void testRequested(const busbar::Message& message);

protected:
    void load() override;
    void follow(const CatalogChange& change) override;
    void showEvent(QShowEvent* event) override;

private:
    void placeCommands();
    void connectParts();
    void askForNumber();
    Address source() const;
    void startSource();
    void applyFilter();
    void startList();
    void takeChange();
    void showRows();
    void showPicks();
    void showCounts();
    void showEmptiness();

    const bool m_showsDeadLetters;
    MessageModel* m_model;
    MessageTable* m_table;
    ColumnMenu* m_columns;
    MessageDetails* m_details;
    WorkStrip* m_work;
    MessageCommands* m_commands;
    FilterBar* m_filter;
    CommandBar* m_bar;
    EmptyState* m_empty;
    QPushButton* m_send;
    QPushButton* m_showAll;
    QStackedWidget* m_content;
    QComboBox* m_deadLetterKind;
    ReasonCounter* m_reasons;
    std::optional<Error> m_readError;
    bool m_removedByUser = false; ///< Then the selection moves on when the shown message goes.
};

} // namespace busbar::ui
