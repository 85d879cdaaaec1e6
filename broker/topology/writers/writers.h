#pragma once

#include "model/json.h"
#include "topology/losses.h"

/// Each takes a topology that adapt() has brought down to the least abilities.
namespace busbar::topology {

QByteArray writeEmulatorConfig(Topology topology, Losses& losses);
QByteArray writeArmTemplate(Topology topology, Losses& losses);
QByteArray writeBicep(Topology topology, Losses& losses);
QByteArray writeTerraform(Topology topology, Losses& losses);

Json busbarSchema();

} // namespace busbar::topology
