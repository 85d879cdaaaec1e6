#pragma once

#include "model/connection_string.h"
#include "model/flow.h"

#include <QUrl>

namespace busbar {

/// One member of FlowStep as one kind of step uses it, declared once for JSON, validation and the explorer's forms.
struct FlowField {
    enum class Type : quint8 {
        Flag,
        Number,
        Interval,
        Choice,
        Line,
        Text,   ///< Several lines, with placeholders.
        Source, ///< A queue or subscription.
        Target, ///< A queue or topic.
        Url,
        Connection,
        Headers, ///< `Name: value`, one a line.
        Hosts,   ///< Separated by commas.
    };
    enum Trait : quint8 { Optional, Required, Advanced }; ///< A form may fold the advanced ones away.
    using Member =
        std::variant<bool FlowStep::*, qint64 FlowStep::*, Duration FlowStep::*, QString FlowStep::*,
                     QStringList FlowStep::*, FailureAction FlowStep::*, HttpMethod FlowStep::*, HttpBody FlowStep::*,
                     RetryPolicy FlowStep::*, MessagePattern FlowStep::*, WrapperType FlowStep::*>;

    const char* key; ///< In JSON.
    const char* label;
    const char* help;
    Type type;
    Member member;
    Trait trait = Optional;
    qint64 minimum = 0; ///< A number, or milliseconds.
    qint64 maximum = 0;

    QStringList choices() const; ///< Of a Choice, in its enumeration's order; otherwise empty.

    /// `true`, `10`, `1 min`, `DeadLetter` or the text itself.
    QString text(const FlowStep& step) const;

    /// Reads what text() writes, in any letter case, and any form of duration. Throws Error, naming the valid values.
    void setText(FlowStep& step, const QString& text) const;

    /// Throws Error with a sentence to show beside the field. It never repeats a secret.
    void validate(const FlowStep& step) const;
};

struct StepType {
    StepKind kind;
    const char* key; ///< The `type` in JSON.
    const char* label;
    const char* help;
    std::vector<FlowField> fields; ///< In the order a form shows them.

    bool isTrigger() const { return kind == StepKind::Message || kind == StepKind::Request; }
};

const std::vector<StepType>& stepTypes(); ///< In the order of StepKind.
const StepType& typeOf(StepKind kind);
QStringList namesOf(StepKind kind);                ///< Every type's key.
const StepType& stepTypeNamed(const QString& key); ///< Throws Error, naming the valid ones.

Json flowSchema(); ///< The JSON Schema of one flow.

QString methodName(HttpMethod method); ///< `POST`

/// The place of a text among the valid ones, in any letter case. Throws Error, naming them.
std::size_t choiceNamed(const QStringList& valid, const QString& text);

/// The names and values in a Headers field. Throws Error for a line that no request could carry.
std::vector<std::pair<QString, QString>> parseHeaderLines(const QString& lines);

/// Reads a Connection field, whose key may be hidden. Throws Error, also for an EntityPath.
ConnectionString parseFlowConnection(const QString& text);

/// Throws Error unless the text is an absolute http or https URL. The error never repeats the text.
QUrl parseHttpUrl(const QString& text);

/// Whether the URL's host, or its host and port, is in the list of a Hosts field.
bool isHostListed(const QUrl& url, const QStringList& hosts);

/// A few words on what the step is set to do, without secrets: `POST http://localhost:8080/orders`, `Wait 20 s`.
QString summaryOf(const FlowStep& step);

/// A new step of that kind, under a name that the flow does not use yet.
FlowStep newStepFor(const Flow& flow, StepKind kind);

} // namespace busbar
