#pragma once

#include "model/entity.h"

namespace busbar::test {

/// A small namespace: the queues `invoices` and `chats`, which requires sessions, and the topic `orders` with the
/// subscriptions `eu` (`region = 'EU'`) and `large` (`total > 100`, which dead-letters a total that is text).
Topology shopTopology();

} // namespace busbar::test
