#pragma once

#include "model/json.h"

/// What the PubSub API's server and its clients share; docs/integration.md describes the API.
namespace busbar {

inline constexpr QStringView pubSubUserName = u"Invictus";
inline constexpr QStringView pubSubV1Topic = u"PubSubRouter";

struct PubSubSettings {
    qint64 claimCheckBytes = 262'144; ///< V1 puts content larger than this in a blob.
    QString v2Topic = "pubsubv2router";
    qint64 v2ClaimCheckBytes = 200'000;
    bool v2RecoverDeferred = false; ///< Makes a message active again that nobody acknowledged within the time below.
    Duration v2RecoverAfter = std::chrono::minutes(30);

    void validate() const; ///< Throws Error.
    bool operator==(const PubSubSettings&) const = default;
};

Json toJson(const PubSubSettings& settings);

/// A key that is left out has its default.
template <>
PubSubSettings fromJson<PubSubSettings>(const Json& json);

} // namespace busbar
