#include "atom/responses.h"

#include "atom/entity_description.h"
#include "atom/envelope.h"
#include "atom/rule_description.h"
#include "model/error.h"
#include "model/settings.h"

#include <QRegularExpression>

namespace busbar::atom {
namespace {

ErrorKind kindOfRefusal(int status, const QString& detail)
{
    switch (status) {
    case 400:
        return ErrorKind::InvalidArgument;
    case 401:
        return ErrorKind::Unauthorized;
    case 403:
        return detail.contains("SubCode=40301") ? ErrorKind::NotAllowed : ErrorKind::QuotaExceeded;
    case 404:
        return ErrorKind::EntityNotFound;
    case 409: // 40901: another change to the entity is under way.
        return detail.contains("SubCode=40901") ? ErrorKind::ServerBusy : ErrorKind::EntityExists;
    case 429:
    case 503:
        return ErrorKind::ServerBusy;
    case 408:
    case 504:
        return ErrorKind::Timeout;
    default:
        return ErrorKind::Internal;
    }
}

QString detailIn(const QByteArray& body)
{
    try {
        return parseXml(body).textOf(u"Detail").value_or("");
    } catch (const Error&) { // A proxy's page, say.
        return {};
    }
}

Error refusalIn(int status, const QByteArray& body)
{
    static const QRegularExpression boilerplate(R"(^SubCode=\d+\. |To know more visit \S+( \.)?|TrackingId:.*)");
    const QString detail = detailIn(body).simplified();
    const QString cause = QString(detail).remove(boilerplate).simplified();
    return {kindOfRefusal(status, detail),
            cause.isEmpty() ? QString("The namespace answered with the HTTP status %1.").arg(status) : cause};
}

qint64 numberIn(const Element* parent, QStringView name)
{
    return parent ? parent->textOf(name).value_or("").toLongLong() : 0;
}

/// Azure writes "never" as the year 1.
std::optional<Time> timeIn(const Element& description, QStringView name)
{
    const QString text = description.textOf(name).value_or("");
    return text.isEmpty() || text.startsWith("0001-") ? std::nullopt : std::optional(parseTime(text));
}

EntityCounts countsIn(const Element& description)
{
    const Element* details = description.find(u"CountDetails");
    return {.active = numberIn(details, u"ActiveMessageCount"),
            .scheduled = numberIn(details, u"ScheduledMessageCount"),
            .deadLetters = numberIn(details, u"DeadLetterMessageCount"),
            .transferDeadLetters = numberIn(details, u"TransferDeadLetterMessageCount"),
            .bytes = numberIn(&description, u"SizeInBytes"),
            .subscriptions = numberIn(&description, u"SubscriptionCount")};
}

} // namespace

Element readResponse(int status, const QByteArray& body, const QString& path)
{
    if (status >= 300) {
        throw refusalIn(status, body);
    }
    Element document = body.isEmpty() ? Element() : parseXml(body);
    if (document.name == "feed" && document.textOf(u"title") == "Publicly Listed Services") {
        throw Error(ErrorKind::EntityNotFound, QString("The messaging entity '%1' could not be found.").arg(path));
    }
    return document;
}

std::vector<Element> entriesOf(Element feed)
{
    if (feed.name != "feed") {
        throw Error(ErrorKind::Unreachable, "The server does not answer as Service Bus does: a list is not a feed.");
    }
    std::erase_if(feed.children, [](const Element& child) { return child.name != "entry"; });
    return std::move(feed.children);
}

bool hasNextPage(const Element& feed)
{
    return std::ranges::any_of(
        feed.children, [](const Element& child) { return child.name == "link" && child.attribute(u"rel") == "next"; });
}

EntityInfo readEntityEntry(const Element& entry, const QString& topic)
{
    // Azure has passing statuses, such as Creating, that nobody can set.
    Element description = contentOf(entry);
    std::erase_if(description.children, [](const Element& element) {
        return element.name == "Status" && !findSetting(EntityKind::Queue, u"status")->choices().contains(element.text);
    });

    EntityInfo info{readEntity(description), countsIn(description), timeIn(description, u"CreatedAt").value_or(Time()),
                    timeIn(description, u"UpdatedAt").value_or(Time()), timeIn(description, u"AccessedAt")};
    const QString title = entry.textOf(u"title").value_or("");
    info.description.address = topic.isEmpty() ? Address{title} : Address{topic, title};
    info.description.rules.clear();
    return info;
}

Rule readRuleEntry(const Element& entry)
{
    const Element& description = contentOf(entry);
    Rule rule = readRule(description);
    rule.createdAt = timeIn(description, u"CreatedAt").value_or(Time());
    return rule;
}

QString readTier(const Element& namespaceEntry)
{
    return contentOf(namespaceEntry).textOf(u"MessagingSKU").value_or("");
}

} // namespace busbar::atom
