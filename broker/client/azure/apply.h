#pragma once

#include "client/azure/entities.h"

namespace busbar::client::azure {

/// Makes the changes one by one, since Azure has no other way, after checking all that can be checked first.
/// An error halfway says how many had been made.
Task<ApplyReport> applyTopology(Entities& entities, Topology wanted, std::vector<Address> unwanted);

} // namespace busbar::client::azure
