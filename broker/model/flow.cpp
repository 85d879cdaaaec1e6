#include "model/flow.h"

#include "model/flow_fields.h"
#include "model/http_record.h"

#include <QRegularExpression>

namespace busbar {
namespace {

/// Names become parts of URLs, headers and log lines.
void checkFlowName(const QString& name)
{
    static const QRegularExpression valid(R"(\A[A-Za-z0-9][A-Za-z0-9_.-]{0,79}\z)");
    if (!valid.match(name).hasMatch()) {
        throw Error(ErrorKind::InvalidArgument, "A name has 1 to 80 letters, digits, periods, hyphens and underscores, "
                                                "and starts with a letter or digit.");
    }
}

QString FlowStep::* secretHolder(const FlowField& field)
{
    using enum FlowField::Type;
    const bool mayHoldSecret =
        field.type == Url || field.type == Connection || field.type == Headers || field.type == Text;
    return mayHoldSecret ? std::get<QString FlowStep::*>(field.member) : nullptr;
}

QString maskField(const FlowField& field, QString text, const KeyMask& keys)
{
    text = keys.hide(text);
    if (field.type == FlowField::Type::Text) {
        return text;
    }
    if (field.type == FlowField::Type::Url) {
        return withoutSecrets(text);
    }
    if (field.type == FlowField::Type::Connection) {
        static const QRegularExpression secret(R"((?i)(SharedAccess(?:Key|Signature)\s*=)[^;]+)");
        return text.replace(secret, "\\1" + maskedSecret.toString());
    }
    QStringList lines = text.split('\n');
    for (QString& line : lines) {
        const QString name = line.section(':', 0, 0).trimmed();
        const QString value = line.section(':', 1).trimmed();
        if (const QString masked = headerWithoutSecrets(name, value); !value.isEmpty() && masked != value) {
            line = name + ": " + masked;
        }
    }
    return lines.join('\n');
}

void validateStep(const FlowStep& step, bool needsSecrets)
{
    checkFlowName(step.name);
    for (const FlowField& field : typeOf(step.kind).fields) {
        try {
            field.validate(step);
            if (const auto holder = secretHolder(field);
                needsSecrets && holder && (step.*holder).contains(maskedSecret)) {
                throw Error(ErrorKind::InvalidArgument,
                            "Enter the secret that REDACTED stands for before enabling the flow.");
            }
        } catch (const Error& error) {
            throw error.within(field.key);
        }
    }
}

void checkPlaceOfStep(const Flow& flow, const FlowStep& step, QSet<QString>& names)
{
    if (typeOf(step.kind).isTrigger() != (&step == &flow.trigger)) {
        throw Error(ErrorKind::InvalidArgument,
                    "The trigger, and only the trigger, is of the type message or request.");
    }
    if (step.kind == StepKind::Complete && flow.trigger.kind != StepKind::Message) {
        throw Error(ErrorKind::InvalidArgument, "A flow that a request starts has no message to complete.");
    }
    if (names.contains(step.name.toLower())) {
        throw Error(ErrorKind::InvalidArgument, "Another step has this name.");
    }
    names.insert(step.name.toLower());
}

/// The trigger, then the steps.
template <typename FlowType>
auto partsOf(FlowType& flow)
{
    std::vector parts{&flow.trigger};
    for (auto& step : flow.steps) {
        parts.push_back(&step);
    }
    return parts;
}

QString hostOfUrl(const QString& text)
{
    return QUrl(text.trimmed()).adjusted(QUrl::RemoveUserInfo).authority(QUrl::FullyEncoded);
}

QString hostOfConnection(const QString& text)
{
    try {
        const ConnectionString connection = parseFlowConnection(text);
        QUrl url;
        url.setHost(connection.host);
        url.setPort(connection.port ? *connection.port : -1);
        return url.authority(QUrl::FullyEncoded);
    } catch (const Error&) {
        return {};
    }
}

QStringList tidyHosts(QStringList hosts)
{
    hosts.removeAll(QString());
    hosts.removeDuplicates();
    hosts.sort();
    return hosts;
}

void restoreSecrets(const FlowStep& earlier, FlowStep& step, const KeyMask& keys)
{
    for (const FlowField& field : typeOf(step.kind).fields) {
        const auto holder = secretHolder(field);
        if (!holder) {
            continue;
        }
        QHash<QString, QString> originals;
        for (const QString& line : (earlier.*holder).split('\n')) {
            originals.insert(maskField(field, line.trimmed(), keys), line);
        }
        QStringList lines = (step.*holder).split('\n');
        for (QString& line : lines) {
            line = line.contains(maskedSecret) ? originals.value(line.trimmed(), line) : line;
        }
        step.*holder = lines.join('\n');
    }
}

} // namespace

void validate(const Flow& flow)
{
    QString place = QString("flow '%1'").arg(flow.name.left(100));
    try {
        checkFlowName(flow.name);
        if (flow.steps.size() > mostFlowSteps) {
            throw Error(ErrorKind::InvalidArgument, QString("A flow has at most %1 steps.").arg(mostFlowSteps));
        }
        QSet<QString> names;
        for (const FlowStep* step : partsOf(flow)) {
            place = QString("flow '%1': ").arg(flow.name) +
                    (step == &flow.trigger ? "trigger" : QString("step '%1'").arg(step->name.left(100)));
            checkPlaceOfStep(flow, *step, names);
            validateStep(*step, flow.enabled);
        }
    } catch (const Error& error) {
        throw error.within(place);
    }
}

QStringList hostsOf(const FlowStep& step)
{
    return tidyHosts(step.allowedHosts + QStringList{hostOfUrl(step.url), hostOfUrl(step.unsubscribeUrl),
                                                     hostOfConnection(step.connectionString)});
}

QStringList hostsOf(const Flow& flow)
{
    QStringList hosts;
    for (const FlowStep* step : partsOf(flow)) {
        hosts += hostsOf(*step);
    }
    return tidyHosts(hosts);
}

Flow withoutSecrets(Flow flow, const KeyMask& keys)
{
    for (FlowStep* step : partsOf(flow)) {
        for (const FlowField& field : typeOf(step->kind).fields) {
            if (const auto holder = secretHolder(field)) {
                step->*holder = maskField(field, step->*holder, keys);
            }
        }
    }
    return flow;
}

Flow withSecretsOf(const Flow& earlier, Flow flow, const KeyMask& keys)
{
    for (FlowStep* step : partsOf(flow)) {
        for (const FlowStep* old : partsOf(earlier)) {
            if (old->name == step->name && old->kind == step->kind && hostsOf(*old) == hostsOf(*step)) {
                restoreSecrets(*old, *step, keys);
            }
        }
    }
    return flow;
}

} // namespace busbar
