#include "model/pubsub.h"

namespace busbar {

void PubSubSettings::validate() const
{
    constexpr qint64 largestThreshold = 100 * 1024 * 1024;
    for (const qint64 threshold : {claimCheckBytes, v2ClaimCheckBytes}) {
        if (threshold < 0 || threshold > largestThreshold) {
            throw Error(ErrorKind::InvalidArgument,
                        QString("A claim-check threshold is from 0 to %1 bytes.").arg(largestThreshold));
        }
    }
    if (v2RecoverAfter < std::chrono::seconds(1) || v2RecoverAfter > std::chrono::days(30)) {
        throw Error(ErrorKind::InvalidArgument, "Deferred messages are recovered after 1 s to 30 d.");
    }
    busbar::validate({EntityKind::Topic, {v2Topic}});
    if (pubSubV1Topic.compare(v2Topic, Qt::CaseInsensitive) == 0) {
        throw Error(ErrorKind::InvalidArgument, QString("'%1' is V1's topic; V2 needs its own.").arg(v2Topic));
    }
}

Json toJson(const PubSubSettings& settings)
{
    return {{"claimCheckBytes", settings.claimCheckBytes},
            {"v2Topic", toJson(settings.v2Topic)},
            {"v2ClaimCheckBytes", settings.v2ClaimCheckBytes},
            {"v2RecoverDeferred", settings.v2RecoverDeferred},
            {"v2RecoverAfter", toJson(settings.v2RecoverAfter)}};
}

template <>
PubSubSettings fromJson<PubSubSettings>(const Json& json)
{
    JsonFields fields(json);
    PubSubSettings settings;
    const auto read = [&]<typename T>(const char* key, T& value) { value = fields.optional<T>(key).value_or(value); };
    read("claimCheckBytes", settings.claimCheckBytes);
    read("v2Topic", settings.v2Topic);
    read("v2ClaimCheckBytes", settings.v2ClaimCheckBytes);
    read("v2RecoverDeferred", settings.v2RecoverDeferred);
    read("v2RecoverAfter", settings.v2RecoverAfter);
    fields.refuseOthers();
    return settings;
}

} // namespace busbar
