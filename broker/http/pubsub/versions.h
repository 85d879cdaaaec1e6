#pragma once

#include "http/api.h"

namespace busbar::http::pubsub {

class Service;

Api v1Api(Service& service);
Api v2Api(Service& service);

inline qint64 publishLimit(const Request&)
{
    return 100 * 1024 * 1024;
}

} // namespace busbar::http::pubsub
