#pragma once

#include "http/message.h"

namespace busbar::http {

/// As on Azure, a new forward needs Manage on its target too; otherwise an entity's own key could send anywhere.
/// The request's credentials may hold it, or the token in Azure's supplementary header. Throws Error (Unauthorized).
void requireForwardRights(const access::Access& access, const Request& request, const EntitySettings& before,
                          const EntitySettings& after);

} // namespace busbar::http
