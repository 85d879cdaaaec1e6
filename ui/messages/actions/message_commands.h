#pragma once

#include "ui/messages/actions/action_dialog.h"

#include <QPointer>

class QAction;

namespace busbar::ui {

class MessageDetails;
class MessageModel;
class MessageTable;
class WorkStrip;

/// Everything that a user can do with a table's messages, as actions that know when they apply and say why not.
class MessageCommands : public QObject {
    Q_OBJECT

public:
    struct Parts {
        MessageModel& model;
        MessageTable& table;
        MessageDetails& details;
        WorkStrip& work;
    };

    MessageCommands(client::Namespace& broker, const Catalog& catalog, const Parts& parts, QWidget* page);

    QAction* action(const QString& name) const;
    void setLocalBroker(client::Namespace* local);

    /// Call it when the source, its counts or the picks have changed.
    void update();

signals:
    void traceRequested(const QString& id);
    void ruleRequested(const busbar::Message& message);
    void testRequested(const busbar::Message& message);
    void removing(); ///< Messages are about to leave because of the user.

private:
    /// What a command acts on.
    enum class Takes { Nothing, Listed, Picked, One };

    struct Command {
        QString name;
        QString icon;
        QString text;
        QString hint;
        Takes takes = Takes::Nothing;
        std::vector<client::Capability> needs;
        std::function<void()> run;
        std::function<bool()> applies; ///< Otherwise it is hidden.
    };

    void add(const Command& command);
    void addChanges();
    void addResubmits();
    void addOthers();
    QString whyNot(const Command& command) const;
    bool mayHave(ShownState state) const;

    const EntityInfo* entity() const;
    const Message& message() const;
    bool showsDeadLetters() const;
    ActionScope listed() const;
    ActionScope picked() const;

    void run(const Address& source, const ActionRequest& request);
    ActionDialog* prepare(ActionKind kind, const ActionScope& scope);
    void runOrAsk(ActionKind kind, const ActionScope& scope);
    void purge();
    void resubmit(const ActionScope& scope, bool asks);
    void repair(bool pickedFirst);
    void edit();
    void sendAnother();

    client::Namespace& m_broker;
    const Catalog& m_catalog;
    Parts m_parts;
    QWidget* m_page;
    QPointer<client::Namespace> m_local;
    std::vector<std::pair<Command, QAction*>> m_commands;
};

} // namespace busbar::ui
