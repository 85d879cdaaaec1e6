#include "blobs/store.h"
#include "flows/envelope.h"
#include "flows/http_call.h"
#include "flows/steps/step.h"
#include "model/blob_reference.h"
#include "model/flow_fields.h"

namespace busbar::flows {
namespace {

constexpr auto claimCheckFailure = "InvalidClaimCheck";
constexpr std::size_t mostMetadataShown = 100;

Cargo unwrapped(Cargo cargo, WrapperType type, bool mightBeWrapped)
{
    try {
        Wrapper wrapper = parseWrapper(cargo.content, type);
        cargo.content = std::exchange(wrapper.body, {});
        cargo.contentType.clear(); // It was the wrapper's.
        if (wrapper.interchangeId.isEmpty()) {
            wrapper.interchangeId = cargo.shell.interchangeId;
        }
        cargo.shell = std::move(wrapper);
    } catch (const Error&) {
        if (!mightBeWrapped) {
            throw;
        }
    }
    return cargo;
}

/// The inbound adapter: fetches the blob, takes off the wrapper, and builds the envelope, each if it is set to.
class UnpackStep : public Step {
public:
    using Step::Step;

    void start() override
    {
        record().input = excerptOf(cargo().content);
        if (!settings().fromBlob) {
            unwrap();
            return;
        }
        try {
            m_reference = parseBlobReference(cargo().content);
            if (!context().blobs.owns(m_reference.url) && !isHostListed(m_reference.url, settings().allowedHosts)) {
                throw hostNotListed(m_reference.url);
            }
        } catch (const Error& error) {
            fail(claimCheckFailure, error.message());
            return;
        }
        fetch();
    }

private:
    void fetch()
    {
        if (context().blobs.owns(m_reference.url)) {
            context().blobs.follow(m_reference.url, {this, std::bind_front(&UnpackStep::takeBlob, this)});
        } else {
            context().network.fetch({"GET", m_reference.url}, context().clock(), this,
                                    {this, std::bind_front(&UnpackStep::takeDownload, this)});
        }
    }

    void takeDownload(const Result<HttpAnswer>& answer)
    {
        if (isSuccess(answer)) {
            takeBlob(blobs::Blob{answer.value().body, answer.value().contentType});
        } else if (answer.ok()) {
            takeBlob(Error(answer.value().isTransient() ? ErrorKind::ServerBusy : ErrorKind::InvalidArgument,
                           outcomeOf(answer)));
        } else {
            takeBlob(answer.error());
        }
    }

    void takeBlob(const Result<blobs::Blob>& blob)
    {
        if (blob.ok()) {
            m_result.content = blob.value().content;
            m_result.contentType = blob.value().contentType;
            m_result.fileName = m_reference.fileName;
            if (!m_reference.interchangeId.isEmpty()) {
                m_result.shell.interchangeId = m_reference.interchangeId;
            }
            unwrap();
        } else if (isTransient(blob.error())) {
            m_retry.set(context().clock().now() + reconnectInterval);
            noteAttempt(blob.error().message());
        } else {
            fail(claimCheckFailure, "The blob cannot be read: " + blob.error().message());
        }
    }

    void unwrap()
    {
        if (settings().wrapper == WrapperType::None) {
            envelop();
            return;
        }
        compute<Cargo>("InvalidWrapper",
                       std::bind_front(unwrapped, m_result, settings().wrapper, settings().mightBeWrapped),
                       [this](const Cargo& result) {
                           m_result = result;
                           envelop();
                       });
    }

    void envelop()
    {
        if (!settings().keepProperties) {
            finish();
            return;
        }
        compute<QByteArray>("InvalidContent", std::bind_front(printEnvelope, m_result), [this](const QByteArray& json) {
            m_result.content = json;
            m_result.contentType = "application/json";
            finish();
        });
    }

    void finish()
    {
        cargo() = m_result;
        if (scene().isUsedByAnotherRun(m_result.shell.interchangeId)) {
            record().warning = "An earlier message had the same InterchangeId.";
            context().logAbout(scene().definition.flow().name,
                               QString("Run %1: %2").arg(scene().runId, record().warning));
        }
        succeed(excerptOf(printJson(metadata(), 2)) + "\n\n" + excerptOf(m_result.content));
    }

    /// As Connxio reports it.
    Json metadata() const
    {
        const Wrapper& shell = m_result.shell;
        Json json{{"interchangeId", toJson(shell.interchangeId)},
                  {"started", toJson(context().clock().toWall(*record().startedAt))},
                  {"inboundFileName", toJson(m_result.fileName)}};
        if (const Address source = Address::parse(scene().definition.flow().trigger.entity); !source.name.isEmpty()) {
            json["inboundAdapter"] = "ServiceBus";
            json["inboundEndpoint"] =
                toJson(source.isSubscription() ? "Topic: " + source.name + " - Subscription: " + source.subscription
                                               : "Queue: " + source.name);
        }
        if (shell.isTestRun) {
            json["testRunId"] = toJson(shell.testRunId);
        }
        for (const auto& [key, value] : shell.metadata) {
            if (Json& shown = json["inboundMessageMetaData"]; shown.size() < mostMetadataShown) {
                shown[key.toStdString()] = toJson(value);
            }
        }
        return json;
    }

    BlobReference m_reference;
    Cargo m_result = cargo();
    engine::Alarm m_retry{context().clock(), [this] { fetch(); }};
};

} // namespace

std::unique_ptr<Step> makeUnpackStep(Scene scene)
{
    return std::make_unique<UnpackStep>(std::move(scene));
}

} // namespace busbar::flows
