#include "ui/pubsub/examples.h"

#include "model/http_record.h"

namespace busbar::ui {
namespace {

constexpr const char* examplePublication = R"({"Content":"eyJpZCI6N30=","Context":{"Service":"Test"}})";

QString bearerOption(const client::PubSubStatus& status)
{
    return "-H " + shellQuoted("Authorization: Bearer " + status.keys.primary);
}

PubSubExample postExample(const QString& key, const QString& title, const QString& url, const QString& credentials,
                          const QString& json)
{
    return {key, title, "POST", url,
            "curl -i " + credentials + ' ' + shellQuoted(url) + " \\\n  -H 'Content-Type: application/json' -d " +
                shellQuoted(json)};
}

} // namespace

std::vector<PubSubExample> v1Examples(const client::PubSubStatus& status)
{
    const QString basic = "-u " + shellQuoted(pubSubUserName.toString() + ':' + status.keys.primary);
    const QString subscribe = status.origin + "/api/Subscribe";
    return {
        {"v1Subscribe", QObject::tr("Subscribe"), "GET", subscribe,
         "curl -i " + basic + ' ' + shellQuoted(subscribe) +
             " \\\n  -G -d subscription=Billing -d timeout=1000 --data-urlencode \"filter=Service='Test'\""},
        postExample("v1Publish", QObject::tr("Publish"), status.origin + "/api/Publish", basic, examplePublication),
        postExample("v1Acknowledge", QObject::tr("Acknowledge"), status.origin + "/api/Acknowledge", basic,
                    R"({"Subscription":"Billing","LockToken":"LOCK_TOKEN"})"),
        {"v1Swagger", "Swagger", "GET", status.origin + "/swagger/docs/v1"},
    };
}

std::vector<PubSubExample> v2Examples(const client::PubSubStatus& status)
{
    const QString base = status.origin + "/v2/api/";
    const QString bearer = bearerOption(status);
    return {
        postExample("v2Subscribe", QObject::tr("Subscribe"), base + "Subscribe", bearer,
                    R"({"Subscription":"Billing","TimeoutMilliseconds":1000})"),
        postExample("v2Publish", QObject::tr("Publish"), base + "Publish", bearer, examplePublication),
        postExample("v2Acknowledge", QObject::tr("Acknowledge"), base + "Acknowledge", bearer,
                    R"({"Subscription":"Billing","SequenceNumber":1})"),
    };
}

std::vector<PubSubExample> blobExamples(const client::PubSubStatus& status)
{
    const QString url = status.origin + "/blobs/inbox/order.json";
    const QString call = bearerOption(status) + ' ' + shellQuoted(url);
    return {
        {"blobUpload", QObject::tr("Upload"), "PUT", url,
         "curl -X PUT " + call + " \\\n  -H 'Content-Type: application/json' -d '{\"id\":7}'"},
        {"blobLinks", QObject::tr("Make links"), "POST", url, "curl -X POST " + call},
    };
}

} // namespace busbar::ui
