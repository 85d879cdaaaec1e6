#include "client/azure/capabilities.h"

namespace busbar::client::azure {

QString whyNotRemotely(Capability capability)
{
    switch (capability) {
    case Capability::Write:
        return {};
    case Capability::LiveChanges:
        return "A remote namespace announces no changes, so its counts are read every few seconds.";
    case Capability::Traffic:
        return "A remote topic keeps no record of what it routed. Use peeked messages instead.";
    case Capability::UnmatchedPolicy:
        return "A remote topic always drops unmatched messages. Give a subscription the generated catch-all rule.";
    case Capability::RuleTests:
        return "A remote namespace has no place for rule tests. Keep them in a topology file.";
    case Capability::AccessKeys:
        return "A remote namespace's own keys cannot be read or changed through this connection.";
    case Capability::BrowseByPosition:
        return "A remote namespace's messages can be read only forward from a sequence number.";
    case Capability::LockedState:
        return "A remote namespace does not tell which messages are locked.";
    case Capability::DirectResubmit:
        return "A remote subscription takes messages only through its topic, which may give them to others too.";
    case Capability::Activate:
        return "A remote namespace cannot make a scheduled or deferred message active.";
    case Capability::Restore:
        return "A remote namespace takes messages only as new sends.";
    case Capability::Sessions:
        return "A remote namespace does not tell who holds a session, and cannot take it from them.";
    case Capability::Clock:
        return "A remote namespace's clock cannot be changed.";
    case Capability::Trace:
        return "A remote namespace keeps no trace that can be read from here.";
    case Capability::Faults:
        return "Faults cannot be injected into a remote namespace.";
    case Capability::Reset:
        return "A remote namespace cannot be reset in one step. Purge its entities instead.";
    case Capability::Flows:
        break;
    }
    return "Flows, blobs and the PubSub API run in a Busbar broker, not in a remote namespace.";
}

} // namespace busbar::client::azure
