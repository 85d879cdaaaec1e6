#include "model/clock_state.h"

namespace busbar {

Json toJson(const ClockState& value)
{
    const QString sign = value.offset < Duration::zero() ? "-" : "";
    return {{"now", toJson(value.now)},
            {"offset", toJson(sign + isoDuration(std::chrono::abs(value.offset)))},
            {"paused", value.paused}};
}

template <>
ClockState fromJson<ClockState>(const Json& json)
{
    JsonFields fields(json);
    const auto offset = fields.required<QString>("offset");
    return {fields.required<Time>("now"),
            offset.startsWith('-') ? -parseDuration(offset.sliced(1)) : parseDuration(offset),
            fields.required<bool>("paused")};
}

} // namespace busbar
