#pragma once

#include "client/pubsub/calls.h"

namespace busbar::ui {

/// One operation, with a command for a POSIX shell that calls it with the primary key.
struct PubSubExample {
    QString key; ///< `v1Publish`
    QString title;
    QString method;
    QString url;
    QString command; ///< Empty for a URL that is only to be copied.
};

// In the order in which to try them.
std::vector<PubSubExample> v1Examples(const client::PubSubStatus& status);
std::vector<PubSubExample> v2Examples(const client::PubSubStatus& status);
std::vector<PubSubExample> blobExamples(const client::PubSubStatus& status);

} // namespace busbar::ui
