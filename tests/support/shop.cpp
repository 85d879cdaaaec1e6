#include "support/shop.h"

namespace busbar::test {

Topology shopTopology()
{
    return {{
        {EntityKind::Queue, {"chats"}, {.requiresSession = true}},
        {EntityKind::Queue, {"invoices"}},
        {EntityKind::Topic, {"orders"}},
        {EntityKind::Subscription, {"orders", "eu"}, {}, {{"eu", SqlExpression{"region = 'EU'"}}}},
        {EntityKind::Subscription, {"orders", "large"}, {}, {{"large", SqlExpression{"total > 100"}}}},
    }};
}

} // namespace busbar::test
