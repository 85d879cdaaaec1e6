#include "http/health.h"

namespace busbar::http {

Api healthApi()
{
    const auto healthy = [](Exchange& exchange) {
        exchange.respond({200, "application/json", R"({"status":"healthy","message":"Service is healthy."})"});
    };
    const auto unhealthy = [](const Request&, const Error& error) {
        return Response{statusOf(error.kind()), "application/json",
                        R"({"status":"unhealthy","message":"Service not available. Please try after some time."})"};
    };
    return {Credentials::None, unhealthy, {{"GET", "health", healthy}, {"HEAD", "health", healthy}}};
}

} // namespace busbar::http
