#include "blobs/store.h"
#include "flows/steps/step.h"

namespace busbar::flows {
namespace {

/// Shows what started the run, and brings back content that PubSub has put in a blob.
class TriggerStep : public Step {
public:
    using Step::Step;

    void start() override
    {
        const Message& message = cargo().received.message;
        if (settings().kind == StepKind::Message) {
            record().input = excerptOf(printJson(toJson(message), 2));
        }
        const bool mayBeClaimCheck = settings().connectionString.isEmpty() && cargo().content.isEmpty();
        const std::optional<BlobName> blob = mayBeClaimCheck ? claimedBlob(message) : std::nullopt;
        if (blob) {
            context().blobs.get(*blob, {this, std::bind_front(&TriggerStep::restore, this)});
        } else {
            succeed(excerptOf(cargo().content));
        }
    }

private:
    void restore(const Result<blobs::Blob>& blob)
    {
        if (!blob.ok()) {
            fail("ClaimCheckNotFound", blob.error().message());
            return;
        }
        std::erase_if(cargo().received.message.properties, [](const Property& property) {
            return property.name == claimContainerProperty || property.name == claimBlobProperty;
        });
        cargo().content = blob.value().content;
        succeed(excerptOf(cargo().content));
    }
};

class DelayStep : public Step {
public:
    using Step::Step;

    void start() override
    {
        record().status = RunStatus::Waiting;
        record().input = formatDuration(settings().duration);
        m_end.set(*record().startedAt + settings().duration);
        scene().progressed();
    }

private:
    engine::Alarm m_end{context().clock(), [this] { succeed(); }};
};

class NotifyStep : public Step {
public:
    using Step::Step;

    void start() override
    {
        const QString whole = expand(settings().text, excerptOf(cargo().content), std::identity());
        const QString text = excerptOf(context().keys.hide(whole).toUtf8());
        const QString& flow = scene().definition.flow().name;
        context().logAbout(flow, text);
        context().notify({flow, scene().runId, text});
        succeed(text);
    }
};

} // namespace

std::unique_ptr<Step> makeTriggerStep(Scene scene)
{
    return std::make_unique<TriggerStep>(std::move(scene));
}

std::unique_ptr<Step> makeDelayStep(Scene scene)
{
    return std::make_unique<DelayStep>(std::move(scene));
}

std::unique_ptr<Step> makeNotifyStep(Scene scene)
{
    return std::make_unique<NotifyStep>(std::move(scene));
}

} // namespace busbar::flows
