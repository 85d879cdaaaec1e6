#pragma once

#include "ui/entities/catalog.h"

namespace busbar::ui {

/// Stands in for the recent traffic of a topic whose broker records none: the first messages that wait in its
/// subscriptions and their dead letters, each once and oldest first. Fails only if nothing could be read.
void peekTraffic(client::Namespace& broker, const Catalog& catalog, const Address& topic,
                 const Reply<std::vector<TrafficRecord>>& reply);

/// Changes when peekTraffic() may answer differently.
qint64 peekableMessages(const Catalog& catalog, const Address& topic);

} // namespace busbar::ui
