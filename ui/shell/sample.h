#pragma once

#include "model/entity.h"

/// Purchase orders, routed by supplier code.
namespace busbar::ui::sample {

QString topologyFile();
Address topic();

/// Among them are an unknown supplier, a code sent as text, and an order without a code.
std::vector<Message> orders();

} // namespace busbar::ui::sample
