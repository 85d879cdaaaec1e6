#include "blobs/store.h"
#include "flows/envelope.h"
#include "flows/retries.h"
#include "flows/steps/step.h"
#include "model/blob_reference.h"

#include <QCryptographicHash>
#include <QRegularExpression>

namespace busbar::flows {
namespace {

constexpr Duration blobLinkLife = std::chrono::days(7);

struct Outgoing {
    Message message; ///< With its body, unless that is to be a link.
    QByteArray content;
    QString contentType;
    QString interchangeId;
    QString contentHash;
};

/// An envelope may bring another id than the run's.
void placeInterchangeId(Outgoing& out, bool isLeftOut)
{
    Properties& properties = out.message.properties;
    const auto* edited = std::get_if<QString>(findProperty(properties, interchangeProperty, Qt::CaseSensitive));
    if (edited && !edited->isEmpty()) {
        out.interchangeId = *edited;
    }
    std::erase_if(properties, [](const Property& property) { return property.name == interchangeProperty; });
    if (!isLeftOut) {
        properties.push_back({interchangeProperty.toString(), out.interchangeId});
    }
}

Outgoing prepareOutgoing(const Cargo& cargo, const FlowStep& step)
{
    Outgoing out{{}, cargo.content, cargo.contentType, cargo.shell.interchangeId};
    if (step.keepProperties) {
        OpenedEnvelope envelope = openEnvelope(cargo.content);
        out.message = std::move(envelope.message);
        out.content = std::move(envelope.content);
        out.contentType = out.message.contentType.value_or(QString());
    }
    if (out.message.subject.value_or(QString()).isEmpty() && !step.label.isEmpty()) {
        out.message.subject = step.label;
    }
    placeInterchangeId(out, step.newInterchangeId);
    if (step.detectDuplicates) {
        out.contentHash =
            QString::fromLatin1(QCryptographicHash::hash(out.content, QCryptographicHash::Sha256).toHex());
    }
    if (step.wrapper != WrapperType::None) {
        Wrapper wrapper = cargo.shell;
        wrapper.body = out.content;
        wrapper.interchangeId = step.newInterchangeId ? QString() : out.interchangeId;
        out.content = printWrapper(wrapper, step.wrapper);
        out.contentType = step.wrapper == WrapperType::Json ? "application/json" : "application/xml";
    }
    if (step.pattern == MessagePattern::Pure) {
        out.message.body = Body::fromData(out.content);
        if (!step.keepProperties && !out.contentType.isEmpty()) {
            out.message.contentType = out.contentType;
        }
    }
    return out;
}

/// One segment of a blob's name, from text that a message brought.
QString safeSegment(QString text)
{
    static const QRegularExpression unsafe(R"([^\p{L}\p{N}_.-]|\A\.)");
    const QString last = text.replace('\\', '/').section('/', -1);
    return last.isEmpty() ? "content" : last.right(200).replace(unsafe, "_");
}

/// The outbound adapter.
class SendStep : public Step {
public:
    using Step::Step;

    void start() override
    {
        record().input = excerptOf(cargo().content);
        compute<Outgoing>("InvalidContent", std::bind_front(prepareOutgoing, cargo(), settings()),
                          std::bind_front(&SendStep::begin, this));
    }

private:
    QString ownId() const { return scene().runId + '-' + settings().name; }
    QString fingerprint() const { return scene().definition.id() + '/' + settings().name + '/' + m_out.contentHash; }

    void begin(const Outgoing& out)
    {
        m_out = out;
        if (settings().detectDuplicates && context().sent.contains(fingerprint())) {
            record().warning = "Terminated: the same content was sent in the last 5 days.";
            scene().ended({RunStatus::Skipped});
            return;
        }
        // The same for every attempt, so that a target's duplicate detection can drop a repeat.
        if (m_out.message.messageId.value_or(QString()).isEmpty()) {
            m_out.message.messageId = ownId();
        }
        busbar::setProperty(m_out.message.properties, runProperty.toString(), scene().runId);
        attempt();
    }

    void attempt()
    {
        if (settings().pattern == MessagePattern::Pure || m_isStored) {
            const std::shared_ptr<Endpoint> target = scene().definition.endpointOf(settings());
            target->send(m_out.message, {this, std::bind_front(&SendStep::conclude, this)});
            return;
        }
        // An interchange id may come again, and must not replace the content that an earlier message links to.
        const QStringList path{safeSegment(m_out.interchangeId), ownId(), safeSegment(cargo().fileName)};
        const BlobName name{"connxio", path.join('/')};
        context().blobs.put(name, {m_out.content, m_out.contentType},
                            {this, std::bind_front(&SendStep::linkTo, this, name)});
    }

    void linkTo(const BlobName& name, const Result<>& stored)
    {
        if (!stored.ok()) {
            conclude(stored.error());
            return;
        }
        const BlobReference reference{context().blobs.link(name, blobLinkLife), name.name.section('/', -1),
                                      settings().newInterchangeId ? QString() : m_out.interchangeId};
        m_out.message.body = Body::fromData(
            settings().pattern == MessagePattern::BlobJson ? printBlobReference(reference) : reference.url.toEncoded());
        m_isStored = true;
        attempt();
    }

    void conclude(const Result<qint64>& sent)
    {
        noteAttempt(sent.ok() ? "Sent." : sent.error().message());
        if (!sent.ok()) {
            const ErrorKind kind = sent.error().kind();
            if (kind == ErrorKind::InvalidArgument || kind == ErrorKind::MessageTooLarge || !m_retries.tryAgain()) {
                giveUp("SendFailed", sent.error().message());
            }
            return;
        }
        if (settings().detectDuplicates) {
            context().sent.add(fingerprint());
        }
        const bool isRemote = !settings().connectionString.isEmpty();
        if (!isRemote && sent.value() == 0) {
            record().warning = "The target's duplicate detection dropped the message.";
        }
        record().message = {Address::parse(settings().entity), *m_out.message.messageId, sent.value(), isRemote};
        const QByteArray body = std::exchange(m_out.message.body, {}).content();
        succeed(excerptOf(printJson(toJson(m_out.message), 2)) + "\n\n" + excerptOf(body));
    }

    Outgoing m_out;
    bool m_isStored = false;
    Retries m_retries{context().clock(), settings(), [this] { attempt(); }};
};

} // namespace

std::unique_ptr<Step> makeSendStep(Scene scene)
{
    return std::make_unique<SendStep>(std::move(scene));
}

} // namespace busbar::flows
