#pragma once

#include "model/json.h"
#include "model/key_mask.h"

namespace busbar {

enum class StepKind : quint8 {
    Message, ///< Trigger: a queue or subscription, read under peek-lock.
    Request, ///< Trigger: a signed URL.
    Delay,
    Http,
    Webhook,
    Unpack, ///< The inbound adapter.
    Send,   ///< The outbound adapter.
    Publish,
    Complete,
    Notify,
};

enum class FailureAction : quint8 { DeadLetter, Abandon, AbandonLater };
enum class HttpMethod : quint8 { Post, Put, Patch, Get, Delete };
enum class HttpBody : quint8 { Content, TriggerJson, None };
enum class RetryPolicy : quint8 { Exponential, Fixed, None };
enum class MessagePattern : quint8 { Pure, BlobJson, BlobUri };
enum class WrapperType : quint8 { None, Json, Xml };

/// A flow's trigger or one of its steps. model/flow_fields.h says which members apply to which kind.
struct FlowStep {
    /// With the defaults of that kind, and named after it.
    static FlowStep of(StepKind kind);

    StepKind kind = StepKind::Message;
    QString name; ///< Unique in its flow.

    QString entity;           ///< Where messages come from or go to.
    QString connectionString; ///< Empty for this broker.
    qint64 concurrency = 1;
    Duration pollInterval{};
    bool renewLock = true;
    FailureAction onFailure = FailureAction::DeadLetter;
    bool stopOnError = false;

    Duration duration{}; ///< Of a delay, or the most that a call or a webhook may take.

    HttpMethod method = HttpMethod::Post;
    QString url;
    QString urlFrom;
    QString headers; ///< `Name: value`, one a line.
    HttpBody body = HttpBody::Content;
    bool useResponse = false;
    QStringList allowedHosts;

    QString subscribeBody;
    QString unsubscribeUrl;
    QString unsubscribeBody;
    bool unsubscribeOnSuccess = false;
    QString callbackOrigin;

    RetryPolicy retry = RetryPolicy::Exponential;
    qint64 retryCount = 4;
    Duration retryInterval{7500};

    bool fromBlob = false;
    MessagePattern pattern = MessagePattern::Pure;
    WrapperType wrapper = WrapperType::None;
    bool mightBeWrapped = false;
    bool keepProperties = false;
    QString label;
    bool detectDuplicates = false;
    bool newInterchangeId = false;

    QString text;

    bool operator==(const FlowStep&) const = default;
};

inline constexpr std::size_t mostFlowSteps = 50;

/// A trigger, steps in order, and settlement by outcome. docs/flows.md describes the JSON form.
struct Flow {
    QString name; ///< Letter case does not matter.
    bool enabled = true;
    FlowStep trigger = FlowStep::of(StepKind::Message);
    std::vector<FlowStep> steps;

    bool operator==(const Flow&) const = default;
};

/// A flow as a broker reports it.
struct FlowInfo {
    Flow flow;          ///< Without its secrets, so it can be exported as it is.
    QString triggerUrl; ///< Of a request trigger. It is signed, so whoever has it can start runs.
    QString problem;    ///< Why its trigger takes nothing although it is enabled; else empty.

    // Of the runs in its history.
    qint64 running = 0;
    qint64 succeeded = 0;    ///< Every step did.
    qint64 failed = 0;       ///< A step did, whatever became of the message.
    qint64 keptMessages = 0; ///< Ended runs that hold the only copy of their message. It goes with the history.
};

/// A starting point. Its entities and URLs are empty, for the user to fill in.
struct FlowTemplate {
    QString key; ///< `call-endpoint`
    QString title;
    QString description;
    Flow flow;
};

std::vector<FlowTemplate> flowTemplates();

/// Throws Error, naming the step and the field. An enabled flow must also have all its secrets.
void validate(const Flow& flow);

/// Every `host` or `host:port` outside this broker that the flow can reach, sorted.
QStringList hostsOf(const Flow& flow);
QStringList hostsOf(const FlowStep& step);

/// With `REDACTED` for keys, passwords, signatures and the values of headers that carry credentials; and for
/// the known keys in any text.
Flow withoutSecrets(Flow flow, const KeyMask& keys = {});

/// Fills each `REDACTED` from the earlier flow's step of the same name, unless that step called other hosts.
Flow withSecretsOf(const Flow& earlier, Flow flow, const KeyMask& keys = {});

Json toJson(const Flow& flow); ///< Leaves out the fields that have their defaults.
template <>
Flow fromJson<Flow>(const Json& json); ///< Checks keys and types; validate() checks the rest.

BUSBAR_DECLARE_JSON(FlowInfo);

} // namespace busbar
