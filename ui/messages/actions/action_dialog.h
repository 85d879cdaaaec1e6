#pragma once

#include "model/message_actions.h"
#include "ui/entities/catalog.h"
#include "ui/widgets/form_dialog.h"

class QLabel;

namespace busbar::ui {

/// The messages that an action is about.
struct ActionScope {
    Address source;
    MessageSelection selection;
    std::optional<qint64> count; ///< Empty while a search has not seen them all.
    bool mayBeLocked = false;
};

/// `3 dead letters`, `all matching messages`
QString describeScope(const Address& source, std::optional<qint64> count);

/// Says what an action will do to how many messages, and asks for what it needs: a target, a reason, or states.
class ActionDialog : public FormDialog {
    Q_OBJECT

public:
    ActionDialog(client::Namespace& broker, const Catalog& catalog, const ActionScope& scope, ActionKind kind,
                 QWidget* parent);

    /// Makes it a purge, in which the user ticks the states to delete.
    void offerStates(StateCounts counts);

    void open() override;

signals:
    void confirmed(const busbar::ActionRequest& request);

private:
    void askForTarget(const Catalog& catalog);
    void askForReason();
    void showQuestion(std::optional<qint64> count);

    client::Namespace& m_broker;
    ActionScope m_scope;
    ActionRequest m_request;
    QLabel* m_question;
    bool m_offersStates = false;
};

} // namespace busbar::ui
