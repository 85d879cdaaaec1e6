#include "model/flow.h"

namespace busbar {

std::vector<FlowTemplate> flowTemplates()
{
    using enum StepKind;
    const auto flow = [](const QString& name, StepKind trigger, std::vector<FlowStep> steps) {
        return Flow{.name = name, .trigger = FlowStep::of(trigger), .steps = std::move(steps)};
    };
    const auto notify = [](const QString& text) {
        FlowStep step = FlowStep::of(Notify);
        step.text = text;
        return step;
    };

    FlowStep webhook = FlowStep::of(Webhook);
    webhook.subscribeBody = R"({"callbackUrl": "@{listCallbackUrl()}", "content": "@{content}"})";

    FlowStep unpackEnvelope = FlowStep::of(Unpack);
    FlowStep editEnvelope = FlowStep::of(Http);
    FlowStep sendEnvelope = FlowStep::of(Send);
    unpackEnvelope.keepProperties = editEnvelope.useResponse = sendEnvelope.keepProperties = true;

    FlowStep replyToSender = FlowStep::of(Http);
    replyToSender.urlFrom = "ReplyTo";

    return {
        {"delay-and-complete", "Delay, complete and notify", "Locks a message, waits 20 s, completes it and tells you.",
         flow("delay-and-complete", Message,
              {FlowStep::of(Delay), FlowStep::of(Complete), notify("Completed @{messageId}: @{content}")})},
        {"call-endpoint", "Call an HTTP endpoint",
         "Posts each message to a URL, with retries. Completes it on success and dead-letters it on failure.",
         flow("call-endpoint", Message, {FlowStep::of(Http)})},
        {"webhook", "Webhook action",
         "Subscribes with a signed callback URL, and waits up to 90 days for the callback.",
         flow("webhook", Request, {webhook, notify("The callback said: @{content}")})},
        {"adapter", "Adapter", "Moves messages between entities or namespaces, through blobs and wrappers.",
         flow("adapter", Message, {FlowStep::of(Unpack), FlowStep::of(Send)})},
        {"edit-envelope", "Adapter that edits properties",
         "Posts the whole message as a JSON envelope, and sends on the envelope that comes back.",
         flow("edit-envelope", Message, {unpackEnvelope, editEnvelope, sendEnvelope})},
        {"request-to-publish", "Request to publish",
         "Takes Content and Context at a signed URL, answers 202, and publishes through the PubSub API.",
         flow("request-to-publish", Request, {FlowStep::of(Publish)})},
        {"negative-acknowledgement", "Negative acknowledgement",
         "Posts each message that reaches a topic's catch-all subscription back to the URL in its ReplyTo.",
         flow("negative-acknowledgement", Message, {replyToSender})},
    };
}

} // namespace busbar
