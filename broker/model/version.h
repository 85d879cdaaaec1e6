#pragma once

#include <QString>

namespace busbar {

QString version();

} // namespace busbar
