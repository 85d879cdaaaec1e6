#pragma once

#include "ui/messages/actions/action_dialog.h"

/// Messages to and from files and other brokers. Each function asks what it must, and then works in the strip.
namespace busbar::ui {

class WorkStrip;

void exportToFile(client::Namespace& broker, const ActionScope& scope, WorkStrip& work);
void importFromFile(client::Namespace& broker, const Address& target, EntityKind kind, WorkStrip& work);

/// Peeks them, and sends them as new messages, so that the local rules run on them.
void copyToLocalBroker(client::Namespace& remote, const ActionScope& scope, client::Namespace& local, WorkStrip& work);

} // namespace busbar::ui
