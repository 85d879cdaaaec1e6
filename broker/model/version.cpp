#include "model/version.h"

namespace busbar {

QString version()
{
    return BUSBAR_VERSION;
}

} // namespace busbar
